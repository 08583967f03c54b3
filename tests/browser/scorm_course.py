"""A mock course that runs the scorm-again runtime and records each API call."""

import json
from pathlib import Path

RUNTIME = Path(__file__).parents[2] / "web" / "node_modules" / "scorm-again" / "dist" / "scorm12.js"
FRAME = '<iframe src="{}" style="border: 0; width: 100%; height: 720px"></iframe>'
COURSE = """<!doctype html><script src="scorm12.js"></script><script>
    API = new Scorm12API({{logLevel: 5}});
    API.loadFromJSON({{cmi: {cmi}}});
    calls = []; rejectedCalls = []; committed = null;
    for (const name of ["LMSInitialize", "LMSGetValue", "LMSSetValue", "LMSCommit", "LMSFinish"]) {{
        const original = API[name].bind(API);
        API[name] = (...args) => {{
            const result = original(...args);
            calls.push(name);
            if (API.LMSGetLastError() !== "0" || args.some((text) => typeof text !== "string"))
                rejectedCalls.push([name, ...args]);
            if (name === "LMSCommit") committed = JSON.parse(JSON.stringify(API.cmi));
            return result;
        }};
    }}
</script>{body}"""


def launch_in_course(course, site, cmi, launch_mode="nested frame"):
    """Open the course in the page `course`, and return the lab's frame after its first commit."""
    popup = """<button onclick="window.open('player.html')">Launch</button>"""
    body = popup if launch_mode == "pop-up" else FRAME.format("player.html")
    site.pages["course.html"] = COURSE.format(cmi=json.dumps(cmi), body=body)
    site.pages["player.html"] = FRAME.format("index.html")
    site.pages["scorm12.js"] = RUNTIME.read_text("utf-8")
    course.goto(site.url + "course.html")
    window = course
    if launch_mode == "pop-up":
        with course.expect_popup() as popup_info:
            course.get_by_text("Launch").click()
        window = popup_info.value
        window.wait_for_load_state()
    course.wait_for_function("committed")
    return window.frames[-1]
