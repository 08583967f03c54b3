"""A mock course page on another origin, which embeds the lab and records its messages."""

import html

# Like Canvas, it resizes an iframe on lti.frameResize, and replies to any other subject with an error.
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Course</title><body style="margin: 0">
<script>
  var receivedMessages = [];
  addEventListener("message", ({ source, data }) => {
    receivedMessages.push(data);
    const frame = [...document.querySelectorAll("iframe")].find((it) => it.contentWindow === source);
    if (data.subject === "lti.frameResize") frame.height = data.height;
    else if (data.subject) source.postMessage({ subject: data.subject + ".response", error: {} }, "*");
  });
</script>"""


def render_iframe(src, attributes=""):
    style = "display: block; width: 100%; border: 0"
    return f'<iframe title="Lab" src="{html.escape(src)}" style="{style}" {attributes}></iframe>'


def open_course(page, host, body):
    host.pages["course.html"] = PAGE + body
    page.goto(host.url + "course.html")
    return page


def open_in_frame(page, host, attributes, width=1200):
    """Open a page that contains only a fixed-size iframe with `attributes`, and return the frame."""
    host.pages["outer.html"] = f'<!doctype html><iframe width="{width}" height="700" {attributes}></iframe>'
    page.goto(host.url + "outer.html")
    return page.frames[1]


def wait_for_message(page, kind):
    """Wait for, remove and return the oldest received message whose `xorlab` field is `kind`."""
    take_message_script = """kind => {
        const index = receivedMessages.findIndex((message) => message.xorlab === kind);
        return index >= 0 && receivedMessages.splice(index, 1)[0];
    }"""
    return page.wait_for_function(take_message_script, arg=kind).json_value()


def post_message(page, message):
    """Post `message` to the iframe. It is JavaScript source, so that it can hold non-JSON values."""
    page.evaluate(f"frames[0].postMessage({message}, '*')")
