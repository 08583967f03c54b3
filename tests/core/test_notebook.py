"""A run's history, HTML summary and plots in a notebook."""

import io
import sys
from xml.etree import ElementTree

import pytest

import xorcore

pytestmark = pytest.mark.host_only

NAME = '<b onclick="x">$\\oops{ & $'
INPUTS = [[row / 30] for row in range(30)]


def train_on_targets(targets, **settings):
    names = [f"{NAME}{index}" for index in range(len(targets[0]))]
    data = {"inputs": INPUTS, "targets": targets, "input_names": [NAME], "target_names": names}
    return xorcore.train(data=data, max_epochs=3, **settings)


CLASSES = [[row % 3 == index for index in range(3)] for row in range(30)]
MIXED = [[row / 7, row > 9] for row in range(30)]


def test_history_has_a_record_for_each_epoch():
    run = train_on_targets(MIXED, test_share=0.2)
    assert [record["epoch"] for record in run.history] == [0, 1, 2, 3]
    assert run.history[-1] == {"epoch": 3, "error": run.error, "test_error": run.history.test_errors[3]}
    assert xorcore.train(max_epochs=2).history[1:][0].keys() == {"epoch", "error"}


@pytest.mark.parametrize("targets", [CLASSES, MIXED])
def test_the_summary_and_the_arithmetic_escape_names(targets):
    run = train_on_targets(targets, test_share=0.2)
    summary, arithmetic = (
        ElementTree.fromstring(view._repr_html_().replace("<br>", "<br/>")) for view in (run, run.explain(2))
    )
    for tree in (summary, arithmetic):
        assert NAME in "".join(tree.itertext())
        assert tree.find(".//b") is None
    assert run.verdict.headline in "".join(summary.itertext())
    assert arithmetic.find(".//math//msub") is not None


def test_explain_matches_the_published_numbers_and_rejects_invalid_arguments():
    run = xorcore.train(example="mazur")
    view = run.explain(1, 1, decimals=9)
    assert "0.751365070" in repr(view)
    assert "<mn>0.751365070</mn>" in view._repr_html_()
    for invalid_arguments in (
        {"epoch": 0},
        {"epoch": 10**6},
        {"epoch": 1.5},
        {"row": 2},
        {"row": "a"},
        {"decimals": 99},
    ):
        with pytest.raises(xorcore.InputError, match="cannot be"):
            run.explain(**invalid_arguments)


def test_plot_shows_the_runs_errors_and_outputs():
    run = train_on_targets(MIXED, test_share=0.2)
    figure = run.plot()
    figure.savefig(io.BytesIO(), format="svg")  # This fails if a name is parsed as a formula.
    errors, pairs, _, confusion_axes = figure.axes
    assert errors.lines[0].get_ydata().tolist() == run.history.errors.tolist()
    plotted = sorted(point for collection in pairs.collections for point in collection.get_offsets().tolist())
    assert plotted == [[target[0], output[0]] for target, output in zip(MIXED, run.outputs, strict=True)]
    assert confusion_axes.images[0].get_array().sum() == 6
    train_on_targets(CLASSES).plot().savefig(io.BytesIO(), format="svg")


def test_plot_without_matplotlib_names_the_package_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "xorcore.notebook.plots", raising=False)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        xorcore.train(max_epochs=1).plot()
