"""Tables that resemble public datasets, and options that override the reader's inferences."""

import pytest

from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.problems.reading import read_table


def make_csv(header, make_row, row_count=24):
    return "\n".join([header] * bool(header) + [make_row(n) for n in range(row_count)])


def read_role_codes(text, **options):
    return "".join(
        column["role"][0].replace("i", "-" if column["role"] == "ignored" else "i")
        for column in read_table(text, **options).preview()["columns"]
    )


PASSENGERS = make_csv(
    "PassengerId,Survived,Name,Sex,Age,Ticket,Cabin,Port",
    lambda n: (
        f'{n + 1},{n % 2},"Doe, Mx. {chr(65 + n)}",{["male", "female"][n % 3 > 0]},'
        f"{'' if n in (4, 5) else 20 + n},{'PC ' * (n % 4 == 0)}{3000 + 7 * n},"
        f"{'C85' * (n == 3)},{'SCQ'[n % 3]}"
    ),
)
NUMBERED = make_csv("a,deck,y", lambda n: f"{n / 7:.2f},{n % 2 + 1},{3 - n % 3}")


def test_names_counters_and_missing_values_are_skipped_and_listed():
    reading = read_table(PASSENGERS)
    assert read_role_codes(PASSENGERS) == "-t-ii--i"
    assert len(reading.table["inputs"]) == 22
    for fragment in (
        "2 lines: 6–7",
        "(Cabin) is mostly missing",
        "(Name) holds 24 different",
        "(PassengerId) counts",
    ):
        assert fragment in reading.describe()
    assert reading.table["categories"][0] == {"name": "Sex", "columns": [1, 2], "words": ["male", "female"]}
    assert reading.table["inputs"][1] == [False, True, 21, False, True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (make_csv("", lambda n: f"{n // 8 + 1},{n}.5,2.{n},3.{n},{900 + n * n}"), "tiiii"),
        (make_csv("", lambda n: f"{8423020 + n * n},{'MB'[n % 2]},{n}.5,2.{n},3.{n},0.{n}"), "-tiiii"),
        (make_csv("", lambda n: f"{'MFI'[n % 3]},{n}.5,2.{n},3.{n},{n * 7 % 19}"), "iiiit"),
        (make_csv("", lambda n: f"{'?' if n == 3 else n % 9},{n}.5,{2 + n % 2 * 2}"), "iit"),
        (
            make_csv("", lambda n: f"{['low', 'high'][n % 2]},{'xyz'[n % 3]},{['bad', 'good'][n % 4 > 0]}"),
            "iit",
        ),
        (make_csv("species,mass,year", lambda n: f"{['wren', 'rook'][n % 2]},{n}.5,{2007 + n % 3}"), "tii"),
        ("a,y,remark\n5,0,\n7,1,late\n6,1,", "it-"),
        ("day,sun,y\n1,5,0\n2,7,1\n3,6,1\n4,2,0", "iit"),
        ("1,5,3,0\n2,7,1,1\n3,6,4,1\n4,2,1,0", "-iit"),
    ],
)
def test_column_roles_are_inferred(text, expected):
    assert read_role_codes(text) == expected


def test_a_table_of_words_has_a_header_only_if_its_first_row_is_unlike_the_rest():
    rows = "sunny,hot,stay\nrainy,mild,go\nsunny,mild,go\nrainy,hot,stay\nsunny,hot,stay\nrainy,mild,go"
    assert read_table(rows).preview()["row_count"] == 6
    assert read_table("sky,heat,plan\n" + rows).table["input_names"][0] == "sky = sunny"


def test_a_mixed_column_is_rejected_unless_declared_categorical():
    text = make_csv("doors,a,y", lambda n: f"{['2', '4', '5more'][n % 3]},{n}.5,{n % 2}")
    with pytest.raises(InputError, match="line 4, column doors is “5more”"):
        read_table(text)
    assert read_table(text, categories="doors").table["categories"][0]["words"] == ["2", "4", "5more"]


def test_column_kinds_can_be_overridden():
    assert read_table(NUMBERED).table["target_names"] == ["y = 1", "y = 2", "y = 3"]
    for options in ({"numbers": "y", "categories": ["deck"]}, {"kinds": [None, "text", "number"]}):
        table = read_table(NUMBERED, **options).table
        assert (table["inputs"][0], table["targets"][0]) == ([0, True, False], [3])


def test_the_separator_and_the_header_can_be_overridden():
    assert read_table("0,5 cat\n1,5 dog", separator="spaces").table["inputs"] == [[0.5], [1.5]]
    numbered = "0,1,2\n0,0,0\n0,1,1\n1,0,1\n1,1,0"
    assert read_table(numbered, header=1).table["target_names"] == ["2"]
    assert len(read_table(numbered, header=0).table["inputs"]) == 5
    assert read_table("# a b\n3 4\n5 6", header=1).table["input_names"] == ["a"]
    for options in ({"header": 9}, {"header": -1}, {"separator": "colon"}, {"kinds": ["text"]}):
        with pytest.raises(InputError):
            read_table(numbered, **options)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["-$5", "$1,200"], [-5, 1200]),
        (["3,50 €", "12 €"], [3.5, 12]),
        (["1.1%", "0"], [0.011, 0]),
        (["150,000", "1,210,000"], [150_000, 1_210_000]),
        (["150.000", "1.210.000"], [150_000, 1_210_000]),
    ],
)
def test_currencies_percentages_and_thousands_are_parsed(cells, numbers):
    assert read_table(f"a\ty\n{cells[0]}\t0\n{cells[1]}\t1").table["inputs"] == [[n] for n in numbers]


@pytest.mark.parametrize("name", ["Tem\xadperatur", "a\u202eb", "x" * 300, "\u200d"])
def test_any_name_that_the_reader_accepts_is_valid_in_an_experiment(name):
    table = read_table(f"{name},{name},y\n1,red {name},0\n2,blue,1\n2,blue,1").table
    assert Experiment.from_settings({"data": table}).problem.table == table


@pytest.mark.parametrize("rule", ["*****", "───┼───", "~~~ ~~~", "...."])
def test_a_line_of_repeated_punctuation_is_skipped(rule):
    assert read_table(f"a b y\n{rule}\n0 0 0\n0 1 1\n{rule}").table["inputs"] == [[0, 0], [0, 1]]
