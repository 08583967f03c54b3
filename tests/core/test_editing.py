import pytest

from xorcore import InputError
from xorcore.experiment import Experiment
from xorcore.problems.builtin import TRUTH_TABLES
from xorcore.problems.editing import TableEditor
from xorcore.problems.table import MAX_INPUTS, MAX_OUTPUTS, MAX_ROWS, make_table

XOR = TableEditor(TRUTH_TABLES["xor"](), 0.0)
ONE_CELL = TableEditor(make_table([[0.5]], [[2.0]]), 0.0)
WIDEST = TableEditor(make_table([[0.0] * MAX_INPUTS], [[0.0] * MAX_OUTPUTS]), 0.0)


@pytest.mark.parametrize(
    ("false_value", "text", "cell"),
    [
        (0, "0", False),
        (0, "1", True),
        (0, "-1", -1.0),
        (-1, "−1", False),
        (-1, "0", 0.0),
        (0, " Off", False),
        (0, "0,9", 0.9),
    ],
)
def test_boolean_cells_stay_boolean(false_value, text, cell):
    assert repr(TableEditor(XOR.table, false_value).set_cell(1, 2, text)["targets"][1][0]) == repr(cell)


def test_numbers_stay_numbers():
    assert repr(ONE_CELL.set_cell(0, 1, "1")["targets"]) == "[[1.0]]"


def test_adding_and_removing_rows_and_columns_does_not_mutate_the_table():
    assert repr(XOR.add_row(["0.5", "1", "0"])["inputs"][4]) == "[0.5, True]"
    assert XOR.add_row()["inputs"][3:] == [[True, True]] * 2
    assert XOR.remove_row(0)["targets"] == [[True], [True], [False]]
    wider = XOR.add_column("input")
    assert (wider["input_names"], repr(wider["inputs"][3])) == (["x1", "x2", "x3"], "[True, True, False]")
    assert TableEditor(wider, 0).remove_column(2) == XOR.table
    assert TableEditor(XOR.add_column("target"), 0).remove_column(2)["target_names"] == ["y2"]
    assert XOR.table == TRUTH_TABLES["xor"]()


@pytest.mark.parametrize("name", ["نیم\u200cفاصله", "👩\u200d🔬"])
def test_a_name_may_contain_zero_width_joiners(name):
    assert Experiment.from_settings({"data": XOR.rename_column(0, name)}).unit_names[0] == [name, "x2"]


def test_a_new_column_gets_an_unused_name():
    renamed = TableEditor(XOR.rename_column(0, " x3 "), 0)
    assert renamed.add_column("input")["input_names"] == ["x3", "x2", "x4"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda: XOR.set_cell(0, 0, "soon"), "Type a number"),
        (lambda: XOR.set_cell(4, 0, "1"), "no row 5"),
        (lambda: XOR.remove_column(3), "no column 4"),
        (lambda: XOR.rename_column(0, "y"), "already a column called “y”"),
        (lambda: XOR.rename_column(0, " "), "Type a name"),
        (lambda: XOR.add_row(["1"]), "needs 3 values"),
        (lambda: ONE_CELL.remove_row(0), "at least one row"),
        (lambda: ONE_CELL.remove_column(0), "at least one input"),
        (lambda: ONE_CELL.remove_column(1), "at least one target"),
        (lambda: WIDEST.add_column("input"), "32 inputs"),
        (lambda: WIDEST.add_column("target"), "16 targets"),
        (lambda: TableEditor(make_table([[0.0]] * MAX_ROWS, [[0.0]] * MAX_ROWS), 0).add_row(), "10,000 rows"),
    ],
)
def test_invalid_edits_are_rejected(edit, message):
    with pytest.raises(InputError, match=message):
        edit()


def test_flipping_a_class_keeps_the_row_one_hot():
    three_classes = TableEditor(make_table([[0.0], [1.0]], [[True, False, False], [False, True, False]]), 0.0)
    assert three_classes.flip_target(0, 2)["targets"] == [[False, False, True], [False, True, False]]
    with pytest.raises(InputError, match="Press the class"):
        three_classes.flip_target(0, 0)
    two_classes = TableEditor(make_table([[0.0], [1.0]], [[1.0, -1.0], [-1.0, 1.0]]), 0.0)
    assert (
        two_classes.flip_target(0, 0)["targets"]
        == two_classes.flip_target(0, 1)["targets"]
        == [[-1, 1], [-1, 1]]
    )
    assert TableEditor(TRUTH_TABLES["half_adder"](), 0.0).flip_target(1, 1)["targets"][1] == [True, True]
