"""Monkey tests: operate random controls in rapid succession. Any console error fails a test.

To use other seeds, set `XORLAB_MONKEY_SEEDS="7 8 9"`. A failure prints the actions performed.
"""

import os
import random
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from tests.browser.steps import (
    TIMEOUT_MS,
    locate_button,
    locate_status,
    open_link,
    seek_epoch,
    type_into,
)
from xorcore.experiment import SETTINGS
from xorcore.experiment.examples import load_examples
from xorcore.experiment.serialization import from_link
from xorcore.formatting import format_loss
from xorcore.history import History
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.ui_config import PANELS

SEEDS = [int(seed) for seed in os.environ.get("XORLAB_MONKEY_SEEDS", "1").split()]
# The relative probability of each action type: within the scenario's region, then anywhere on the page.
LOCAL_WEIGHTS = {"region": 72, ".toolbar": 14, "key": 14}
GLOBAL_WEIGHTS = {"region": 20, "body": 50, "key": 12, "history": 13, "size": 5}
ACTION_SCHEDULE = [LOCAL_WEIGHTS] * 18 + [GLOBAL_WEIGHTS] * 10
INPUT_TEXTS = ["0", "1", "2", "3", "0.5", "−1", "3,2", "40", "", "x", "1e9", "default", "<b>$x"]
KEYS = [
    *("Enter", "Escape", "Delete", "Space", "PageDown", "PageUp", "ArrowLeft", "ArrowRight", "ArrowUp"),
    *("Control+z", "Control+z", "Control+y"),
]
FILE_CONTENTS = {
    "lamp.csv": "a,b,lamp\n0,0,off\n0,1,on\n1,0,on\n1,1,off\n",
    "sizes.csv": "id;colour;size\n1;red;2,5\n2;green;3\n3;blue;\n4;red;7\n",
    "class.txt": "ann\nbo\n",
    "lesson.json": load_built_in_lessons()["one-neuron"],
    "program.py": "def f(x):\n    return x\n",
    "empty.json": "",
}
RUN_LINKS = [
    *(f"example={name}&at={epoch}" for name in load_examples() for epoch in (0, 5)),
    "example=xor&output_activation=linear&learning_rate=100&at=90",  # This run overflows.
    "example=xor&max_epochs=0",
    "data=and&hidden=none&bias=none",
    "data=parity3&hidden=3,2&optimizer=levenberg_marquardt&at=2",
]
# The lessons sidebar reopens on the editor if that was its last view.
OPEN_EDITOR_PATTERN = "(Write a lesson|Go on writing|Add as a stage)"


def find_stage_links(predicate):
    return [
        f"lesson={name}&stage={index + 1}"
        for name, source in load_built_in_lessons().items()
        for index, stage in enumerate(read_lesson(source).stages)
        if predicate(stage)
    ]


def build_scenarios(rng):
    """Return shuffled scenarios: (link, names of buttons to press, selector of the preferred region)."""
    scenarios = [
        (f"{rng.choice(RUN_LINKS)}&panel={name}", [], f'#panel[aria-label="{PANELS[name]}"]')
        for name in PANELS
    ]
    scenarios += [
        ("example=xor", [], "main"),
        (rng.choice(find_stage_links(lambda stage: stage.predict)), [], "aside.lessons"),
        (rng.choice(find_stage_links(lambda stage: stage.goal and stage.goal.exercise)), [], "aside.lessons"),
        (rng.choice(RUN_LINKS), ["Lessons", OPEN_EDITOR_PATTERN, "Add as a stage"], ".author"),
        (rng.choice(RUN_LINKS), ["Present"], ".presentation-bar"),
        (rng.choice(RUN_LINKS), ["Share"], "dialog"),
    ]
    return rng.sample(scenarios, len(scenarios))


class Monkey:
    def __init__(self, page, seed):
        self.page, self.rng = page, random.Random(seed)
        self.observations, self.file = [], "lamp.csv"
        page.expose_function("recordObservation", lambda *observation: self.observations.append(observation))
        page.add_init_script(path=Path(__file__).with_name("monkey.js"))
        page.on("filechooser", self.pick_file)

    def pick_file(self, chooser):
        chooser.set_files(
            {"name": self.file, "mimeType": "text/plain", "buffer": FILE_CONTENTS[self.file].encode()}
        )

    def reset_page(self):
        """Open a known link, with retries because a pending file or tour may replace it."""
        for _ in range(TIMEOUT_MS // 3000):
            open_link(self.page, "example=xor&at=7")
            with suppress(AssertionError):
                expect(locate_status(self.page)).to_contain_text("Paused at epoch 7,", timeout=3000)
                return self.page.evaluate("monkey.closeOverlays()")
        pytest.fail("The page has stopped responding.")

    def open_scenario(self, link, button_names, region):
        print("\n#", link, *button_names)
        open_link(self.page, link)
        for name in button_names:
            self.page.get_by_role("button", name=re.compile(f"^{name}$")).dispatch_event("click")
        expect(self.page.locator(region).first).to_be_visible(timeout=TIMEOUT_MS)

    def perform_action(self, region, action_weights):
        page, rng = self.page, self.rng
        [kind] = rng.choices([*action_weights], action_weights.values())
        if kind == "key":
            page.keyboard.press(outcome := rng.choice(KEYS))
        elif kind == "history":
            outcome = rng.choice(["Back", "Back", "Forward"])
            page.evaluate(f"navigation.canGo{outcome} && history.{outcome.lower()}()")
        elif kind == "size":
            outcome = {"width": rng.randint(320, 1400), "height": rng.randint(400, 900)}
            with suppress(Error):  # The viewport cannot be resized in fullscreen.
                page.set_viewport_size(outcome)
        else:
            outcome = self.operate_control(region if kind == "region" else kind)
        print(outcome)
        page.wait_for_timeout(rng.choice([0, 0, 10, 60]))

    def operate_control(self, region):
        page, rng = self.page, self.rng
        self.file = rng.choice([*FILE_CONTENTS])
        action = {name: rng.random() for name in ("sample", "x", "y")}
        action |= {
            "text": rng.choice(INPUT_TEXTS),
            "isEntered": rng.random() < 0.8,
            "times": rng.choice([1, 1, 1, 2]),
        }
        outcome = page.evaluate(
            "(action) => monkey.performAction(action)",
            {**action, "region": region, "file": FILE_CONTENTS[self.file]},
        )
        if outcome.get("point"):
            page.mouse.click(*outcome["point"])
            if outcome["isEditor"]:
                page.keyboard.insert_text(FILE_CONTENTS[self.file])
        return f"{outcome['name']} | {action['x']:.2f} {action['text']!r} {self.file} ×{action['times']}"


def extract_experiment_link(url):
    pairs = url.partition("#")[2].split("&")
    return "&".join(
        pair for pair in pairs if pair.partition("=")[0] in {*SETTINGS, "example", "format", "derived"}
    )


@cache
def get_history(link):
    return History(from_link(link).experiment)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions_cause_no_error_malformed_text_or_stale_frame(new_page, site_url, seed):
    page = new_page()
    monkey = Monkey(page, seed)
    page.goto(site_url)
    monkey.reset_page()
    scenarios = build_scenarios(monkey.rng)
    reloaded = monkey.rng.sample(scenarios, 2)
    for scenario in scenarios:
        monkey.open_scenario(*scenario)
        for count, action_weights in enumerate(ACTION_SCHEDULE):
            if scenario in reloaded and count == len(ACTION_SCHEDULE) // 2:
                print("reload")
                page.reload()
            monkey.perform_action(scenario[-1], action_weights)
        monkey.reset_page()

    assert [observation for observation in monkey.observations if observation[0] == "malformed"] == []
    for _, url, epoch, error in monkey.observations:
        expected = float(format_loss(get_history(extract_experiment_link(url)).seek(epoch).error[0]))
        assert float(error.removeprefix("E = ")) == pytest.approx(expected, rel=1e-3), (url, epoch)
    assert len({extract_experiment_link(url) for _, url, *_ in monkey.observations}) > 10


def test_a_weight_edit_for_a_replaced_network_is_discarded(lab):
    page = lab("hidden=4&select=1.3.0&panel=settings")
    fields = [page.get_by_label("Units per hidden layer", exact=True), page.locator(".selection input")]
    page.evaluate(
        """(fields) => fields.forEach((field) => {
            field.value = "2";
            field.dispatchEvent(new Event("change", { bubbles: true }));
        })""",
        [field.element_handle() for field in fields],
    )
    seek_epoch(page, 1)
    expect(page.get_by_role("group", name="A 2-2-1 network")).to_be_visible()


def test_navigation_during_a_state_change_keeps_the_new_url(lab):
    page = lab("example=xor")
    locate_button(page, "Settings").evaluate("(tab) => { location.hash = 'example=and&at=3'; tab.click(); }")
    expect(locate_status(page)).to_contain_text("Paused at epoch 3,")
    assert "#example=and&" in page.url


def test_state_is_restored_after_a_worker_crash(lab):
    page = lab("example=xor&at=50&panel=settings")
    type_into(page, "Learning rate η", "0.7")
    seek_epoch(page, 120)
    locate_button(page, "Result").click()
    page.get_by_label("x1", exact=True).fill("0.25")
    before, url = locate_status(page).inner_text(), page.url
    with page.expect_worker():
        page.workers[0].evaluate("reportError(new Error('out of memory'))")
    expect(locate_status(page)).to_have_text(before)
    expect(page.get_by_label("x1", exact=True)).to_have_value("0.25")
    locate_button(page, "Step").click()
    error = History(from_link(extract_experiment_link(url)).experiment).seek(121).error[0]
    expect(locate_status(page)).to_have_text(f"Paused at epoch 121, E = {error:.4f}")
    expect(page.locator(".timeline .change")).to_have_count(1)
