"""Take the screenshot web/picture.png, which the README and unsupported browsers show."""

import re
import subprocess
import sys

from chromium import launch
from make_site import make_site
from playwright.sync_api import sync_playwright
from tools import ROOT, WEB

if __name__ == "__main__":
    make_site()
    command = [sys.executable, "-m", "xorcore", "serve", "--port=0", "--no-browser"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            with sync_playwright() as playwright:
                page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
                page.goto(re.findall(r"http://\S+", server.stdout.readline())[0])
                page.get_by_role("button", name="Train", exact=True).click()
                page.get_by_role("status").filter(has_text=re.compile("^Solved")).wait_for(timeout=90_000)
                page.mouse.move(0, 0)
                page.screenshot(path=WEB / "picture.png", animations="disabled")
        finally:
            server.terminate()
