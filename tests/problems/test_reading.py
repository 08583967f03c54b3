"""The table reader gives the same result for irregularly formatted files as for clean ones."""

import json
from pathlib import Path

import pytest

from xorcore.errors import InputError
from xorcore.problems.reading import ColumnError, decode, read_table

CASES = Path(__file__).parents[1] / "cases" / "tables"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
ROWS = "0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
SPACE_SEPARATED = ROWS.replace(",", " ")
PIPE_SEPARATED = "".join(f"| {row.replace(',', ' | ')} |\n" for row in ROWS.split())
NUMBERED = "".join(f"{n},{row}\n" for n, row in enumerate(ROWS.split(), 1))


def read_column_names(text, **options):
    table = read_table(text, **options).table
    return table["input_names"], table["target_names"]


def assert_xor(text):
    table = read_table(text).table
    assert (table["inputs"], table["targets"]) == ([[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]])


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items())
def test_sample_files_are_read_as_expected(name, expected):
    text = decode((CASES / name).read_bytes())
    if "refused" in expected:
        with pytest.raises(InputError, match=expected["refused"]):
            read_table(text)
    else:
        table = read_table(text).table
        actual = {**table, "row_count": len(table["inputs"])}
        assert {key: actual[key] for key in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffa,b,out\r" + ROWS.replace("\n", "\r"),
        "sep=;\na;b;out;\n" + ROWS.replace(",", ";").replace("\n", ";\n"),
        "a, b, out\n" + ROWS.replace(",", " , "),
        '"a","b" ,"out"\n' + ROWS.replace("1", '"1"'),
        "a,b,out\n" + ROWS.replace("\n", ",,\n,,,\n"),
        ",Week 3,,\n,a,b,out\n" + "".join(f",{row}\n" for row in ROWS.split()),
        "Week 3,,\nRows:,4,\n2024\na,b,out\n" + ROWS,
        "Truth table, XOR, week three\na,b,out\n" + ROWS,
        '"XOR" gate\n# a 5" "disk\na,b,out\n// two\n% three\n' + ROWS,
        "a,b,out\n(V),(V),[lit]\n" + ROWS,
        "a,b,out\n" + ROWS + "\nSource: Minsky, 1969\nEnd\n",
        "a,b,out\n" + ROWS + "Total,2,2\n",
        "a,b,out\n0,0,0\n0,1,1\na,b,out\n1,0,1\n1,1,0\n",
        "# a,b,out\n" + ROWS,
        "#,a,b,out\n" + NUMBERED,
        "No,a,b,out\n" + NUMBERED,
        "Unnamed: 0,a,b,out\n" + NUMBERED,
        '"a" "b" "out"\n' + NUMBERED.replace(",", " "),
        "XOR truth table\na b out\n" + SPACE_SEPARATED,
        "Week 3 worksheet\n\na\tb\tout\n" + ROWS.replace(",", "\t"),
        "a b | out\n----+----\n0 0 | 0\n0 1 | 1\n1 0 | 1\n1 1 | 0",
        "a b out\n0 0 -> 0  # neither\n0\t1 -> 1\n1 0 → 1\n1\xa01 => 0",
        "a|b|out\n" + ROWS.replace(",", "|"),
        "| a | b | out |\n" + PIPE_SEPARATED,
        "+---+---+\n| a | b | out |\n+---+---+\n" + PIPE_SEPARATED + "+---+---+",
        "Lab 2, part 1\n\n| **a** | `b` | out |\n| - | - | - |\n"
        + PIPE_SEPARATED
        + "\nThat is all, for 2 bits.",
        "```\na | b | out\n--|--|--\n" + ROWS.replace(",", " | ") + "```",
    ],
)
def test_irregular_files_with_a_header_are_read(text):
    assert_xor(text)
    assert read_column_names(text) == (["a", "b"], ["out"])


@pytest.mark.parametrize(
    "text",
    [
        "Week 3 worksheet\n" + ROWS,
        "Week 3 worksheet\n" + SPACE_SEPARATED,
        "Week 3\n" + SPACE_SEPARATED,
        "Gate:,exclusive or\n" + ROWS,
        "The gate, as we drew it, on Monday, in class\n" + ROWS,
        "# from the board\n" + SPACE_SEPARATED,
        "no,NO,off\nf,Yes,ON\nTrue,F,t\nyes,on,false",
        "4 2 1\n" + SPACE_SEPARATED,
        "Our XOR\n4 2 1\n0 0\n0\n\n0 1 \n1\n1 0\n1\n1 1\n0",
    ],
)
def test_irregular_files_without_a_header_are_read(text):
    assert_xor(text)
    assert read_column_names(text) == (["x1", "x2"], ["y"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A,B,F\n" + ROWS, (["A", "B"], ["F"])),
        ("p q F\nT T F\nT F T", (["p", "q"], ["F"])),
        ("x,x,x\n" + ROWS, (["x", "x (2)"], ["x (3)"])),
        ('"in\n1","b, c",<b>\n' + ROWS, (["in 1", "b, c"], ["<b>"])),
        ("Input 1  Input 2  Output\n" + SPACE_SEPARATED, (["Input 1", "Input 2"], ["Output"])),
        ("| 1 | 2 | a \\| b |\n|---|---|---|\n" + PIPE_SEPARATED, (["1", "2"], ["a | b"])),
        (",0,1,2\n" + NUMBERED, (["0", "1"], ["2"])),
        ("0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1", (["x1", "x2"], ["y1", "y2"])),
        ("-1 -1 5 6\n1 1 5 6\n-1 1 5 6\n1 -1 5 6", (["x1", "x2"], ["y1", "y2"])),
        ("0,0,0,0\n0,1,1,0\n1,0,1,0\n1,0,0,1", (["x1", "x2", "x3"], ["y"])),
        ("id,out\n1,0\n2,1\n3,1", (["id"], ["out"])),
        ("day,a,b,out\n" + NUMBERED, (["a", "b"], ["out"])),
        ("id,a,out\n1,0,0\n2,1,1\n7,1,1", (["id", "a"], ["out"])),
        ("x\tkind\n1\tclass 1\n2\tclass 2", (["x"], ["class 1", "class 2"])),
        ("x,sex\n1,F\n2,M\n3,F", (["x"], ["F", "M"])),
        ("1,A\n2,B\n3,C\n4,F", (["x1"], ["A", "B", "C", "F"])),
        ("1,café\n2,tea\n3,Cafe\u0301\n4,tea.", (["x1"], ["café", "tea"])),
        ("id,a,out\n1.0e0,5,0\n2.0e0,7,1", (["a"], ["out"])),
        ("Lab 3 results\nWeek 2 notes\nRoom 4 only\nx,y\n0,1\n1,0", (["x"], ["y"])),
        ("x,y,c\n1,2,a\n3,4,b\n5,6,c", (["x", "y"], ["a", "b", "c"])),
        ("a,b,\n0,0,0\n0,1,1", (["a", "b"], ["y"])),
        ("1 2 3\n2 3 5\n3 4 7", (["x1", "x2"], ["y"])),
    ],
)
def test_column_names_and_roles_are_inferred(text, expected):
    assert read_column_names(text) == expected


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("−1,5;1\n+2,5e−1;0", [-1.5, 0.25]),
        ("0,5 1\n1,5 0", [0.5, 1.5]),
        ('"0,5",1\n"1,234",0', [0.5, 1.234]),
        ('"1,234",1\n2.5,0', [1234, 2.5]),
        ("1.234,5;1\n1\u202f000;0", [1234.5, 1000]),
        ("1.234,1\n.5,0\n5.,1", [1.234, 0.5, 5]),
    ],
)
def test_number_formats_are_parsed(text, inputs):
    assert read_table(text).table["inputs"] == [[value] for value in inputs]


def test_boolean_words_are_read_as_bools_and_numbers_are_not():
    table = read_table("T,1,off\nF,0,on").table
    assert (
        json.dumps([table["inputs"], table["targets"]]) == "[[[true, 1.0], [false, 0.0]], [[false], [true]]]"
    )


def test_classes_are_one_hot_encoded():
    table = read_table("size,animal\n1,cat\n2,big dog\n3,Cat").table
    assert table["target_names"] == ["cat", "big dog"]
    assert json.dumps(table["targets"]) == "[[true, false], [false, true], [true, false]]"


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        (ROWS, {}),
        (ROWS.replace("0", "−1"), {"encoding": "bipolar"}),
        ("0,-1\n1,0\n2,1", {}),
        ("-180,0\n1,1", {"scale_inputs": True}),
    ],
)
def test_settings_are_inferred_from_the_cells(text, settings):
    assert read_table(text).settings == settings


@pytest.mark.parametrize("targets", ["a,out", "2, 4", "OUT,2"])
def test_targets_are_selected_by_name_or_number(targets):
    assert read_column_names("id,a,b,out\n" + NUMBERED, targets=targets) == (["b"], ["a", "out"])


def test_a_rejected_column_can_be_given_another_role():
    text = "who,a,out,note\nAnn Lee,0,1,\nBo,1,0,late\nCy,1,1,ill"
    with pytest.raises(ColumnError, match="line 2, column note is empty") as raised:
        read_table(text)
    assert raised.value.preview()["columns"][0] == {"name": "who", "role": "ignored", "kind": "text"}
    table = read_table(text, roles=["ignored", "input", "target", "ignored"]).table
    assert (table["inputs"], table["targets"]) == ([[0], [1], [1]], [[1], [0], [1]])


def test_the_preview_lists_skipped_lines_and_ignored_columns():
    reading = read_table("Week 3\n# one\n# two\nid,a,b,out\n" + NUMBERED + "\nThe end")
    preview = json.loads(json.dumps(reading.preview()))
    assert (preview["format"], preview["row_count"], preview["rows"][1]) == ("comma", 4, ["2", "0", "1", "1"])
    assert [column["role"] for column in preview["columns"]] == ["ignored", "input", "input", "target"]
    for fragment in ("Line 1 is skipped", "Lines 2–3", "Line 4 is the header", "Line 10", "(id) counts"):
        assert any(fragment in note for note in preview["notes"])
        assert fragment in reading.describe()
