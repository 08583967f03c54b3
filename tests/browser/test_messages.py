"""Test the postMessage interface."""

import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.course import open_course, post_message, render_iframe, wait_for_message

INVALID_MESSAGES = {
    "{xorlab: 'dance'}": "must be load, train or pause, not “dance”",
    "{xorlab: 'constructor'}": "must be load, train or pause",
    "{xorlab: ['train']}": "must be load, train or pause",
    "{xorlab: 'load'}": "plain JSON",
    "{xorlab: 'load', experiment: [1]}": "An experiment is a JSON object",
    "{xorlab: 'load', experiment: null}": "An experiment is a JSON object",
    "{xorlab: 'load', experiment: {learning_rate: NaN}}": "plain JSON",
    "{xorlab: 'load', experiment: {seed: 1n}}": "plain JSON",
    "{xorlab: 'load', experiment: new Map([['seed', 1]])}": "plain JSON",
    "{xorlab: 'load', experiment: ((it) => (it.data = it))({})}": "plain JSON",
    "{xorlab: 'load', experiment: {hidden: [4000]}}": "“Units per hidden layer” cannot be",
    "{xorlab: 'load', experiment: {colour: 'red'}}": "no setting called 'colour'",
}


@pytest.fixture
def course(new_page, host, site_url):
    page = open_course(
        new_page(), host(), render_iframe(site_url + "#embed=1&lock=all") + "<iframe></iframe>"
    )
    wait_for_message(page, "ready")
    return page


def test_the_parent_can_load_train_and_pause_a_locked_embed(course):
    status = course.frames[1].locator("[role=status]")
    post_message(course, "{xorlab: 'train'}")
    expect(status).to_have_text("Training…")
    expect(course.frames[1].get_by_label("at epoch")).not_to_have_value("0")
    post_message(course, "{xorlab: 'pause'}")
    expect(status).to_contain_text("Paused at epoch")

    post_message(course, "{xorlab: 'train'}")
    post_message(course, "{xorlab: 'load', experiment: {data: 'or', hidden: [], max_error: 0.1, at: 3}}")
    wait_for_message(course, "loaded")
    expect(status).to_contain_text("Paused at epoch 3,")
    post_message(course, "{xorlab: 'train'}")
    run = xorcore.train(data="or", hidden=[], max_error=0.1)
    solved = {"xorlab": "solved", "epochs": run.epochs, "error": pytest.approx(run.error)}
    assert wait_for_message(course, "solved") == solved
    course.frames[1].get_by_label("Row 3").check()
    expect(course.frames[1].get_by_label("x1", exact=True)).to_have_value("1")
    assert course.evaluate("receivedMessages.filter((it) => it.xorlab && it.xorlab !== 'height')") == []


def test_invalid_messages_are_rejected_and_unrelated_messages_are_ignored(course):
    before = course.frames[1].locator("main").inner_text()
    course.frames[2].evaluate("parent.frames[0].postMessage({xorlab: 'train'}, '*')")
    course.frames[1].evaluate("postMessage({xorlab: 'train'}, '*')")
    for unrelated_message in ("null", "'slide:start'", "{subject: 'lti.frameResize.response'}"):
        post_message(course, unrelated_message)
    for message, reason in INVALID_MESSAGES.items():
        post_message(course, message)
        assert reason in wait_for_message(course, "error")["message"], message
    assert course.frames[1].locator("main").inner_text() == before


@pytest.mark.allows_errors("404")
def test_a_load_failure_is_posted_to_the_parent(new_page, host):
    site = host()
    site.faults["numpy"] = "missing"
    page = open_course(new_page(), host(), render_iframe(site.url + "#embed=1&panels=network"))
    expect(page.frames[1].get_by_role("alert")).to_contain_text(wait_for_message(page, "error")["message"])
