import pytest

from xorcore import InputError
from xorcore.formatting import format_distinct, parse_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,5", 0.5),
        ("−1", -1),
        (" +.25 ", 0.25),
        ("1e-3", 0.001),
        ("-3/4", -0.75),
        ("0,125", 0.125),
        ("7.", 7),
    ],
)
def test_common_number_formats_are_parsed(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    "text", ["", "abc", "nan", "inf", "1e999", "1/0", "1_0", "1 2", "1,000", "1.2.3", "1/2/3"]
)
def test_invalid_numbers_are_rejected(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_a_count_may_have_thousands_separators():
    assert parse_number("20,000", integer=True) == 20_000


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([2018, 2024, 2024], ["2018", "2024", "2024"]),
        ([312_000.4, -298_500], ["312,000", "−298,500"]),
        ([0.0012, 1 / 3], ["0.0012", "0.3333"]),
        ([1000.25, 1000.3125], ["1000.2", "1000.3"]),
        ([1.00001, 1.00002, -0.0], ["1.00001", "1.00002", "0"]),
    ],
)
def test_distinct_values_are_formatted_distinctly(values, expected):
    assert format_distinct(values) == expected
