"""Send the page's requests to xorcore.rpc, without a browser. Each test has a session of its own."""

import json

from xorcore.rpc import create_handler
from xorcore.rpc.session import Session

# The autouse fixture `session` in conftest.py adds the running test's session, and removes it afterwards.
active_sessions: list[Session] = []


def get_session():
    return active_sessions[-1]


def send_request(op, **request):
    return json.loads(create_handler(get_session())(json.dumps({"op": op, **request})))


def call_operation(op, **request):
    reply = send_request(op, **request)
    assert "error" not in reply, reply["error"]
    return reply["ok"]


def open_link(link):
    return call_operation("run.open_experiment", source={"link": link})


def get_frame(epoch, subscriptions=None, **view):
    return call_operation("player.get_frame", epoch=epoch, view=view, budget=1e9, subscriptions=subscriptions)


def run_job(job):
    """Advance `job` to completion, and return its final report."""
    while not (latest := call_operation("jobs.advance_job", job=job, budget=5))["done"]:
        pass
    return latest["report"]
