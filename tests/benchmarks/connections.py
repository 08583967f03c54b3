"""Time from navigation to visible training under network emulation, with Train pressed immediately."""

from tests.benchmarks.pages import launch_browser_and_site

# Each value has the bandwidth in Mbit/s, the latency in ms, and the targets for the first frame and Solved.
CONNECTIONS = {
    "loopback": (None, 0, "≤ 0.3 s", ""),
    "10 Mbit/s, 40 ms": (10, 40, "≤ 0.4 s", ""),
    "1.6 Mbit/s, 150 ms": (1.6, 150, "≤ 1.0 s", "≤ 14 s"),
}
AUTO_TRAIN_SCRIPT = """window.solved = new Promise((resolve) => {
    let isPressed = false;
    new MutationObserver(() => {
        const train = document.getElementById("train");
        if (train && !isPressed) train.click();
        isPressed ||= Boolean(train);
        if (document.querySelector("[data-outcome=solved]")) resolve(performance.now());
    }).observe(document, { childList: true, subtree: true, attributeFilter: ["data-outcome"] });
});"""
READ_TIMINGS_SCRIPT = (
    "async () => [await solved, performance.getEntriesByName('training-shown')[0].startTime]"
)


def measure_visit(browser, url, megabits, latency):
    """Return the seconds to the first training frame and to Solved, in a new browser profile."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(AUTO_TRAIN_SCRIPT)
        if megabits:
            network, rate = context.new_cdp_session(page), megabits * 1e6 / 8
            network.send("Network.enable")
            network.send(
                "Network.emulateNetworkConditions",
                {"offline": False, "latency": latency, "downloadThroughput": rate, "uploadThroughput": rate},
            )
        page.goto(url, wait_until="commit")
        solved_time, first_frame_time = page.evaluate(READ_TIMINGS_SCRIPT)
        return first_frame_time / 1000, solved_time / 1000


def measure():
    """Yield rows of (measurement, result, baseline, target)."""
    with launch_browser_and_site(compress=True) as (browser, host):
        measure_visit(browser, host.url, None, 0)  # Fill the host's gzip cache.
        for name, (megabits, latency, first_frame_target, solved_target) in CONNECTIONS.items():
            first_frame_time, solved_time = measure_visit(browser, host.url, megabits, latency)
            yield f"navigation to training-shown, {name}", f"{first_frame_time:.2f} s", "", first_frame_target
            yield (
                f"navigation to Solved at the default speed, {name}",
                f"{solved_time:.1f} s",
                "",
                solved_target,
            )
