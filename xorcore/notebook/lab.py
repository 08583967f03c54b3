"""Embed the single-file build of the page in a notebook cell, inside an iframe."""

import sys

from ..engine.stopping import Outcome
from ..experiment.setting_types import Integer
from ..experiment.settings import Setting
from ..history import History
from ..markup import ATTRIBUTE_ESCAPES, render_markup
from ..publish.formats import build_single_file
from ..viewmodels.catalogue import build_initial_page_data
from .markup import CellOutput

HEIGHT = Setting("height", "Height", Integer(200, 4_000), 720, "The height of the iframe, in pixels.")
# Without allow-same-origin, the page cannot access the notebook's document or its server.
SANDBOX = "allow-scripts allow-forms allow-downloads allow-modals allow-popups"


def show_lab(history: History, height: int) -> CellOutput | None:
    """Display the page at the end of `history`, `height` pixels high. Outside IPython, return it."""
    height = HEIGHT.validate(height)
    final_epoch = history.latest.epoch + (history.outcome == Outcome.OVERFLOWED)
    page = build_single_file(build_initial_page_data(history.experiment, at=final_epoch)).decode()
    # A srcdoc iframe would otherwise resolve its links against the notebook's URL.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    iframe = (
        t'<iframe title="XOR Lab" sandbox="{SANDBOX}" allow="clipboard-write; fullscreen" '
        t'style="width:100%;height:{height}px;border:0" srcdoc="{page}"></iframe>'
    )
    lab = CellOutput(
        render_markup(iframe, ATTRIBUTE_ESCAPES),
        "<XOR Lab: the live page needs a notebook that shows HTML, and trusts this cell>",
    )
    ipython = sys.modules.get("IPython")
    if ipython is None or ipython.get_ipython() is None:
        return lab
    ipython.display.display(lab)  # This works even if the call is not the cell's last line.
    return None
