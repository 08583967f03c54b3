"""The table reader rejects malformed or ambiguous input, and reports the line and the cause."""

import pytest

from xorcore.errors import InputError
from xorcore.problems.reading import MAX_BYTES, ColumnError, decode, read_table

ROWS = ["0,0,0", "0,1,1", "1,0,1", "1,1,0"]
MALFORMED_ROWS = [
    "0,O,1",
    "0,1,l",
    "0,1",
    "0",
    "0,1,1,1",
    "0,,1",
    "0,1,",
    "x,x,1",
    "?,?,?",
    "NA,-,-",
    "nan,nan,nan",
]
MALFORMED_ROWS += [
    "0,1,inf",
    "0,1,1e999",
    "#N/A,1,1",
    "#DIV/0!,1,1",
    "0:1:1",
    "0x,1x,1x",
    "oops,1,1",
    "0,1,T",
]


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "|"])
@pytest.mark.parametrize("header", [[], ["a,b,out"]])
def test_a_malformed_row_is_rejected_at_any_index(separator, header):
    for malformed_row in MALFORMED_ROWS:
        for index in (0, 2, 4):
            text = "\n".join([*header, *ROWS[:index], malformed_row, *ROWS[index:]]).replace(",", separator)
            with pytest.raises(InputError, match=rf"line {len(header) + index + 1}\b"):
                read_table(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row"),
        ("1\n2\n3", "no row of two or more cells"),
        ("a,b,out\nx,y,z\n0,0,0\n0,1,1", "line 2 has no numbers"),
        ("a b out\nO O O\n0 0 0\n0 1 1", "line 2, column a is “O”"),
        ("a,b,out\noops\n0,0,0\n0,1,1", "line 2 has 1 cell"),
        ("0,0,0\n0,1,1\nx,y,z", "line 3, column x1"),
        ("0 0 0\n0 1 1\none one zero", "line 3, column x1"),
        ("0;0;0\n0,1,1\n1,0,1\n1,1,0", "line 1 has 1 cell"),
        ("5.1x,fox\n4.9,dog\n4.7,cat", "line 1, column x1"),
        (",cat\n4.9,dog\n4.7,cat", "line 1, column x1 is empty"),
        ("oops 2 fox\n1 2 dog\n3 4 cat", "line 1, column x1"),
        ("1,cat\n2,dog\n3,cat\n\ndog", "line 5 has 1 cell"),
        ("| 0 | 0 | 0 |\n|---|---|---|\n| 0 | 1 | 1 |", "line 1 looks like data"),
        ("x,y,out\n0,5,0,5,1\n1,5,2,5,0", "line 1 has 3 cells"),
        ("a,b,out\n0,0,\n0,1,", "line 2, column out is empty"),
        ("0,1,2\n0,0,0\n0,1,1\n1,0,1\n1,1,0", "line 1 could be column numbers"),
        ("1,true\n2,ture\n3,false", "line 2, column y is “ture”, which is not a Boolean value"),
        ("1,O\n2,1\n3,l\n4,O", "line 2, column y is “1”, but line 1 is “O”"),
        ("1,cat\n2,dog\n3,NA", "line 3, column y is “NA”"),
        ("1,5%\n2,7", "line 2, column y is “7”, but “5%” is in other units"),
        ("1,$5\n2,€7", "in other units"),
        ("a,y\n2.5kg,0\n3.5kg,1\n4.5kg,1", "line 2, column a is “2.5kg”, which is not a number"),
        ("a\ty\n150,000\t0\n210,000\t1", "Write 150000 or 150.000"),
        ("a,y\n0,1\n1,0\n\nb,z\n5,1\n6,0", "two tables: another starts on line 5"),
        ("a,y,,a,y\n0,1,,5,1\n1,0,,6,0", "two tables, side by side"),
        ("@relation r\n@attribute a real\n@attribute b real\n@data\n{0 1}", "line 5 is sparse ARFF"),
        ("1,cat\n2,cat", "only one class"),
        ("1,234;1\n2,345;0", "line 1, column x1 is “1,234”, which could be a decimal or thousands"),
        ("0,5;1\n1.234;0", "line 2, column x1 is “1.234”"),
        ("0,5 cat\n1,5 dog", "commas or at its spaces"),
        ("00 0\n01 1\n10 1\n11 0", "several bits"),
        ("0,0 0\n0,1 1\n1,0 1\n1,1 0", "several bits"),
        ('0,0,"cat\n0,1,dog\n1,0,cat"\n1,1,dog', "line 1 opens a quotation mark"),
        ("4 2 1\n0 0\n0\n0 1\n1", "line 1 require 8 more lines, not 4"),
        ("2 2 1\n0 0\n0\n0\n1", "line 4 has 1 cell"),
        ("2 2 1\n0 0\n0\n0 1\nx", "line 5, column y"),
        ("2 2 1\n3 4 5\n6 7 8", "line 1 could be FANN's counts or a row"),
        ("0,0,0\n0\x00,1,1", "line 2 holds a control character"),
    ],
)
def test_invalid_tables_are_rejected_with_their_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_table(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": "z"}, "no column “z”"),
        ({"targets": "0"}, "from 1 to 3"),
        ({"targets": "1,2,3"}, "no input column"),
        ({"roles": ["input", "input", "ignored"]}, "no target column"),
        ({"roles": ["input", "target"]}, "each of its 3 columns needs a role"),
    ],
)
def test_invalid_column_options_still_give_a_preview(options, message):
    with pytest.raises(ColumnError, match=message) as raised:
        read_table("\n".join(ROWS), **options)
    assert raised.value.preview()["row_count"] == 4


def test_size_limits_are_enforced():
    assert len(read_table("0,1\n" * 10_000).table["inputs"]) == 10_000
    for text, message in [
        ("0,1\n" * 10_001, "10,001 rows, and the limit is 10,000"),
        ("0,1\n" * 1_000_000, "the limit is 10,000 rows"),
        ("0," * 33 + "1", "33 inputs, and the limit is 32"),
        ("0," * 300 + "1", "limit of 200 columns"),
        ("0," * 9_000, "limit of 10,000 characters"),
        ("".join(f"{n},class{n}\n" for n in range(17)), "limit of 16"),
        ("é" * (MAX_BYTES // 2 + 1), "5 MB"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(text)


def test_decode_accepts_only_utf_8_within_the_size_limit():
    assert decode("höhe".encode("utf-8-sig")) == "höhe"
    with pytest.raises(InputError, match=r"not UTF-8 text \(see line 2\).*CSV UTF-8"):
        decode("a\nhöhe".encode("cp1252"))
    with pytest.raises(InputError, match="workbook"):
        decode(b"PK\x03\x04\x14\x00\xe9")
    with pytest.raises(InputError, match="5 MB"):
        decode(b"0" * (MAX_BYTES + 1))


@pytest.mark.parametrize("separator", ["\t", "|", " | ", ";"])
@pytest.mark.parametrize("header", ["", "price,y\n"])
def test_thousands_with_spaces_are_never_read_as_two_columns(separator, header):
    with pytest.raises(InputError, match=r"line \d"):
        read_table(f"{header}1 000,2\n2 500,3\n".replace(",", separator))


def test_a_header_disambiguates_space_separated_numbers():
    assert read_table("a b | y\n10 200 | 1\n30 400 | 0\n").table["inputs"] == [[10, 200], [30, 400]]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"ignore": "a,y"}, "no input"), ({"ignore": "y", "targets": "y"}, "both"), ({"ignore": "z"}, "“z”")],
)
def test_invalid_ignore_options_are_rejected(options, message):
    with pytest.raises(InputError, match=message):
        read_table("a,y\n3,0\n4,1\n", **options)
