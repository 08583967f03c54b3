"""Test the lab that a notebook cell displays."""

from playwright.sync_api import expect

import xorcore
from tests.browser.steps import locate_button, train_at_max_speed


def test_the_notebook_iframe_opens_the_run_and_trains(built_site, new_page):
    name = '"></iframe><b>&amp;'
    data = {"inputs": [[0], [1]], "targets": [[1], [0]], "input_names": [name]}
    run = xorcore.train(data=data, seed=3)
    page = new_page()
    page.set_content(run.show()._repr_html_())
    lab = page.frames[1]
    expect(lab.get_by_role("status").first).to_have_text(run.verdict.message)
    expect(lab.get_by_role("textbox", name=name)).to_be_visible()
    locate_button(lab, "New weights").click()
    train_at_max_speed(lab)
    message = xorcore.train(data=data, seed=4).verdict.message
    expect(lab.get_by_role("status").first).to_have_text(message)
