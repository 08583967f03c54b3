"""The interface between the page and Python. Requests and replies are JSON text.

A request's `op` names a function of this package that is decorated with `@operation`, such as
"jobs.advance_job", and its other fields are the arguments. build/rpc_types.py generates the page's types
from those functions' annotations.
"""

import json
from collections.abc import Callable

from .session import Session


def create_handler(session: Session | None = None) -> Callable[[str], str]:
    """Return a function from a JSON request to its JSON reply. It acts on `session`, or else on a new one."""
    session = session or Session()

    def handle_json(request_json: str) -> str:
        reply = session.handle_request(**json.loads(request_json))
        return json.dumps(reply, allow_nan=False, separators=(",", ":"), default=vars)

    return handle_json
