"""Startup time, frame rate and download size of a course page with five embeds."""

from time import perf_counter

from tests.benchmarks.pages import launch_browser_and_site
from tests.browser.course import open_course, render_iframe, wait_for_message

EMBED_COUNT = 5
LAB_URL = "index.html#example=no-biases&max_error=0&max_epochs=1000000&embed=1&panels=controls,network,error"
# Same-site frames share the page's thread, which is the worst case.
PAINT_INTERVALS_SCRIPT = """async () => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) < times[0] + 4000) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]).sort((a, b) => a - b);
}"""


def measure_visit(browser, site, gap):
    page = browser.new_page(viewport={"width": 1280, "height": 720 if gap else 4000})
    site.sent.clear()
    start_time = perf_counter()
    open_course(page, site, f'{render_iframe(LAB_URL)}<div style="height: {gap}px"></div>' * EMBED_COUNT)
    for _ in range(1 if gap else EMBED_COUNT):
        wait_for_message(page, "ready")
    started = f"{len(page.workers)} started, ready in {perf_counter() - start_time:.1f} s"
    for element in page.locator("iframe").all():
        element.scroll_into_view_if_needed()
        element.content_frame.get_by_label("Speed").select_option("Fastest")
        element.content_frame.get_by_role("button", name="Train").click()
        element.content_frame.get_by_text("Training…").wait_for(timeout=90_000)
    intervals = page.evaluate(PAINT_INTERVALS_SCRIPT)
    downloaded = sum(size for name, size in site.sent if "runtime/" in name) / 1e6
    page.close()
    painting = f"{len(intervals) / 4:.0f} paints/s, longest interval {intervals[-1]:.0f} ms"
    return f"{started}; {painting}; {downloaded:.1f} MB"


def measure():
    with launch_browser_and_site() as (browser, host):
        for title, pixels in (("one visible at a time", 1000), ("all visible", 0)):
            yield (
                f"five embeds at the fastest speed, {title}",
                measure_visit(browser, host, pixels),
                "",
                "usable",
            )
