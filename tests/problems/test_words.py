"""Categorical values in storage, in the editor, in prediction inputs and in the library."""

from pathlib import Path

import numpy as np
import pytest

import xorcore
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_json, from_link, to_json, to_link
from xorcore.problems.editing import TableEditor
from xorcore.problems.reading import read_table
from xorcore.problems.table import make_table
from xorcore.rpc.session import Session

BIRDS = Path(__file__).parents[1] / "cases" / "tables" / "birds.csv"
TRIPS = read_table("sky,wind,km,go\nclear,yes,1,bus\nwet,no,2,walk\nclear,no,3,walk").table


class FakeDataFrame(dict):
    """The subset of a data frame's interface that the reader uses."""

    columns = property(list)

    def __len__(self):
        return len(next(iter(self.values())))


def test_links_and_files_keep_the_categories():
    experiment = Experiment.from_settings({"data": TRIPS})
    for saved in (from_link(to_link(experiment)), from_json(to_json(experiment))):
        assert saved.experiment.problem.table == TRIPS
    assert [category["words"] for category in TRIPS["categories"]] == [
        ["clear", "wet"],
        ["no", "yes"],
        ["bus", "walk"],
    ]


@pytest.mark.parametrize(
    "change", [{"columns": [2, 3]}, {"columns": [4, 5]}, {"columns": []}, {"words": ["a", "a"]}, {"name": 3}]
)
def test_invalid_categories_are_rejected(change):
    with pytest.raises(InputError, match="categor"):
        Experiment.from_settings({"data": {**TRIPS, "categories": [{**TRIPS["categories"][0], **change}]}})


def test_editing_keeps_the_categories_consistent():
    editor = TableEditor(TRIPS, 0.0)
    assert editor.set_cell(0, 0, "WET")["inputs"][0] == [False, True, True, 1]
    assert editor.add_row(["wet", "no", "7", "bus"])["inputs"][3] == [False, True, False, 7]
    assert editor.rename_column(1, "air")["input_names"][:2] == ["air = clear", "air = wet"]
    narrower = editor.remove_column(1)
    assert [(c["name"], c["columns"]) for c in narrower["categories"]] == [("wind", [1]), ("go", [3, 4])]
    two_targets = TableEditor(editor.add_column("target"), 0.0)
    assert two_targets.flip_target(0, 1)["targets"][0] == [False, True, False]
    for table in (narrower, editor.add_column("input"), two_targets.table, editor.rename_column(2, "gale")):
        assert Experiment.from_settings({"data": table}).problem.table == table
    with pytest.raises(InputError, match="Type one of: “clear”, “wet”"):
        editor.set_cell(0, 0, "1")
    with pytest.raises(InputError, match="at least one target"):
        editor.remove_column(4)


def test_prediction_inputs_accept_category_names():
    session = Session()
    session.call_operation("run.open_settings", settings={"data": TRIPS, "encoding": "bipolar"})
    frame = session.call_operation(
        "player.get_frame", epoch=0, view={"input_texts": ["Wet", "", "no", "50%"]}
    )
    assert (frame["point"], any(frame["input_errors"])) == ([-1, 1, -1, 0.5], False)
    frame = session.call_operation("player.get_frame", epoch=0, view={"input_texts": ["fog", "", "no", "1"]})
    assert frame["input_errors"][0] == "Type one of: “clear”, “wet”."


@pytest.mark.parametrize(
    "data", ["hill", make_table([[n / 7] for n in range(8000)], [[0.5]] * 8000)], ids=["built in", "own"]
)
def test_an_edit_to_a_long_table_sends_one_row_and_round_trips(data):
    session, settings = Session(), {"points": 8000} if data == "hill" else {}
    source = session.call_operation("run.open_settings", settings={"data": data, **settings})["setup"][
        "source"
    ]
    for row in (5, 9):
        run_change = session.call_operation("editing.set_cell", row=row, column=0, text="0.25")
        assert (run_change["edited_row"], len(run_change["setup"]["table"]["inputs"])) == (row, 1)
        new_source = run_change["setup"]["source"]
        source = {
            "file": new_source.get("file") or source["file"],
            "rows": source.get("rows", {}) | new_source["rows"],
        }
    edited = to_json(session.experiment)
    assert session.call_operation("run.open_experiment", source=source)["setup"]["source"] == {"file": edited}


def test_a_path_is_read_and_predict_accepts_the_original_columns(capsys):
    run = xorcore.train(data=BIRDS)
    assert "3 lines: 6, 11, 19" in capsys.readouterr().err
    rook = run.predict([["isle", 45, 460]])
    assert (
        rook
        == run.predict([[7, "isle", 45, 460]])
        == run.predict({"mass": 460, "length": 45, "site": "isle"})
    )
    assert run.predict(run.data["inputs"]) == run.outputs
    assert run.answer(FakeDataFrame(site=["isle", "north"], mass=[460, 9], length=[45, 9.5])) == [
        "rook",
        "wren",
    ]
    with pytest.raises(InputError, match=r"site in row 1\. Type one of"):
        run.predict([["moon", 45, 460]])
    with pytest.raises(InputError, match="column called length"):
        run.predict(FakeDataFrame(site=["isle"], mass=[460]))


def test_numbered_classes_are_answered_as_numbers():
    y = np.arange(30) // 10
    assert xorcore.train(data=(y + np.arange(30) / 100, y)).answer([0.05, 2.25]) == [0, 2]


def test_a_data_frame_and_an_x_y_pair_give_the_same_table():
    x = np.column_stack([np.arange(30) / 7, np.arange(30) % 4 / 3])
    y = np.array(["low", "mid", "high"]).repeat(10)
    frame = FakeDataFrame(y=y, x1=x[:, 0], x2=x[:, 1])
    runs = [xorcore.train(data=(x, y), max_epochs=3), xorcore.train(data=frame, targets="y", max_epochs=3)]
    assert runs[0].data["inputs"] == x.tolist()
    assert runs[0].predict(x) == runs[1].predict(frame) == runs[1].outputs
    assert xorcore.crowd(2, data=(x, y), max_epochs=3).experiment.problem.table == runs[0].reading.table


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"data": str(BIRDS)}, "data cannot be"),
        ({"data": "xor", "targets": "y"}, "targets needs data to be a frame"),
        ({"data": BIRDS.with_name("absent.csv")}, "Cannot read"),
        ({"data": ([[1], [2]], [0])}, "X has 2 rows, but y has 1"),
        ({"data": ([[1], [2, 3]], [0, 1])}, "rows of one length"),
        ({"data": ([[1], [None]], [0, 1])}, "row 2, column x1 is empty"),
    ],
)
def test_invalid_data_is_rejected(keywords, message):
    with pytest.raises(InputError, match=message):
        xorcore.train(**keywords)
