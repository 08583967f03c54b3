"""A mock of Moodle's SCORM 1.2 player, with the behaviours that can lose a grade.

They are those of mod/scorm's datamodels/scorm_12.js, datamodels/scorm_12lib.php, request.js and lib.php:
- Preview is `browse`, and a finished attempt is `review`. Neither has credit, but both store what is sent.
- LMSFinish turns "not attempted" into "completed".
- A commit sends the values that changed, and counts them as sent first. Scores are compared as numbers.
- An HTTP error returns "false". Offline, or from a hidden tab, it sends a beacon and returns "true".
- It does the same if the connection is reset, and the beacon can be lost too.

A login clears localStorage for the whole origin, as lib/amd/src/storage_validation.js does.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from tests.browser.hosts import Handler
from tests.browser.steps import wait_until

PLAYER = """<!doctype html><meta name="viewport" content="width=device-width"><body style="margin: 0">
<script>{script}; if ({is_login}) localStorage.clear(); installApi({query}, {values})</script>
<div style="height: 120px">The course</div>
<iframe src="index.html{fragment}" width="{width}" height="{height}" style="border: 0"></iframe>"""


class Moodle:
    """Adds the mock player to a Host that serves the package.

    `tracks` holds each student's attempt. `statuses` answer the next commits, and `status` the rest.
    While `is_disconnected`, no request gets a response, though the browser reports that it is online.
    A commit for which `should_reset(changed)` is true loses its connection, and so does its beacon.
    `commits` lists the changed values of each commit that was stored.
    """

    def __init__(self, host):
        self.host, self.tracks = host, defaultdict(dict)
        self.status, self.statuses, self.is_disconnected = 200, [], False
        self.should_reset, self.reset_paths, self.commits = lambda changed: False, set(), []
        self.attempt_numbers, self.handled_urls = Counter(), set()
        host.moodle, host.RequestHandlerClass = self, TrackHandler

    def launch(self, page, student="ada", preview=False, width=952, height=600, fragment="", login=True):
        """Return the lab's frame. With `login`, the student logs in first."""
        page.goto("about:blank")
        is_finished = self.get_grade(student)[0] in ("completed", "passed", "failed")
        mode = "browse" if preview else "review" if is_finished else "normal"
        values = self.tracks[student] | {
            "cmi.core.student_id": student,
            "cmi.core.lesson_mode": mode,
            "cmi.core.credit": "credit" if mode == "normal" else "no-credit",
            "cmi.objectives._count": str(len(self.get_objectives(student))),
        }
        self.host.pages["player.html"] = PLAYER.format(
            script=Path(__file__).with_suffix(".js").read_text("utf-8"),
            query=json.dumps(f"student={student}&attempt={self.attempt_numbers[student]}"),
            values=json.dumps(values),
            is_login=json.dumps(login),
            fragment=fragment,
            width=width,
            height=height,
        )
        page.goto(self.host.url + "player.html")
        return page.frames[1]

    def close_lab(self, page):
        """Unload the lab's frame, and wait until every commit has been stored or lost."""
        page.frames[1].goto("about:blank")
        urls = set(page.evaluate("commitUrls"))
        wait_until(page, lambda: urls <= self.handled_urls)

    def start_attempt(self, student="ada"):
        """Replace the student's attempt. A late commit from the old one does not reach the new one."""
        self.attempt_numbers[student] += 1
        self.tracks[student] = {}

    def get_grade(self, student="ada"):
        return tuple(self.tracks[student].get(f"cmi.core.{name}") for name in ("lesson_status", "score.raw"))

    def get_objectives(self, student="ada"):
        tracks = dict(self.tracks[student])
        return {
            value: tracks.get(name.removesuffix("id") + "status")
            for name, value in tracks.items()
            if name.startswith("cmi.objectives.") and name.endswith(".id")
        }


class TrackHandler(Handler):
    def do_GET(self):
        if not self.server.moodle.is_disconnected:
            super().do_GET()

    def do_POST(self):
        self.handle_commit()
        self.server.moodle.handled_urls.add(self.path.rpartition("/")[2])

    def handle_commit(self):
        moodle = self.server.moodle
        changed = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if moodle.is_disconnected:
            return
        if self.path in moodle.reset_paths or moodle.should_reset(changed):
            moodle.reset_paths.add(self.path)
            return
        status = moodle.statuses.pop(0) if moodle.statuses else moodle.status
        query = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        if status == 200 and int(query["attempt"]) == moodle.attempt_numbers[query["student"]]:
            moodle.tracks[query["student"]].update(changed)
            moodle.commits.append(changed)
        self.send_response(status)
        self.send_header("Content-Length", 0)
        self.end_headers()
