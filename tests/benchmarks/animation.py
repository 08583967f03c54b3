"""Training speed, frame rate and response times on the page."""

from tests.benchmarks.pages import launch_lab_factory, time_until
from tests.browser.steps import locate_button, select_max_speed

NO_STOPPING = "max_error=0&max_epochs=1000000"
NETWORKS = {
    "2-2-1": (f"example=xor&{NO_STOPPING}", "≥ 4,000 epochs/s"),
    "250 points, 2-4-2-1": (
        f"data=circle&noise=0.1&hidden=4,2&activation=tanh&batch_size=10&{NO_STOPPING}",
        "≥ 4 per frame",
    ),
}
PANELS = {
    "Surface": ("panel=surface", ".surface .graphic"),
    "Surface in 3D": ("panel=surface&turn=330,35", ".surface .graphic"),
    "Gradients": ("panel=gradients", ".gradients .graphic"),
}
MEASURE_FRAMES_SCRIPT = """async (seconds) => {
    const getEpoch = () => Number(document.getElementById("epoch").value.replaceAll(",", ""));
    const [times, epochs] = [[], []];
    while (!times.length || times.at(-1) - times[0] < 1000 * seconds) {
        times.push(await new Promise(requestAnimationFrame));
        epochs.push(getEpoch());
    }
    const [frameCount, elapsed] = [times.length - 1, times.at(-1) - times[0]];
    return {
        perSecond: (1000 * (epochs.at(-1) - epochs[0])) / elapsed,
        onTime: times.slice(1).filter((time, i) => time - times[i] < 25).length / (elapsed * 0.06),
        updated: (new Set(epochs).size - 1) / frameCount,
        last: epochs.at(-1),
    };
}"""


def measure_response_times(page, last_epoch):
    """Return the longest of five response times to each action, in ms, while training at full speed."""
    times = {"Pause": [], "a typed input": [], "a seek": []}
    for attempt in range(1, 6):
        input_edit = (
            f"enter($('#input-0'), '0.{attempt}')",
            f"$('.network-figure [data-element=\"0.0\"] .tag').textContent === '0.{attempt}00'",
        )
        times["a typed input"].append(time_until(page, *input_edit))
        times["Pause"].append(time_until(page, "press('Pause')", "status().startsWith('Paused')"))
        locate_button(page, "Train").click()
        epoch = last_epoch * attempt // 6 + 7
        seek = (
            f"enter($('.timeline .scrubber'), {epoch})",
            f"status().startsWith('Paused at epoch {epoch:,},')",
        )
        times["a seek"].append(time_until(page, *seek))
        locate_button(page, "Train").click()
        page.wait_for_timeout(200)
    return {action: max(samples) for action, samples in times.items()}


def measure():
    with launch_lab_factory() as open_lab:
        for name, (link, target) in NETWORKS.items():
            page = open_lab(link)
            select_max_speed(page)
            locate_button(page, "Train").click()
            page.wait_for_timeout(1000)
            frame_stats = page.evaluate(MEASURE_FRAMES_SCRIPT, 6)
            rate = frame_stats["perSecond"]
            yield f"{name}, fastest speed", f"{rate:,.0f} epochs/s, {rate / 60:.1f} per frame", "", target
            yield (
                f"{name}, frames on time",
                f"{min(1, frame_stats['onTime']):.0%} ({frame_stats['updated']:.0%} show a new epoch)",
                "",
                "≥ 95%",
            )
            for action, milliseconds in measure_response_times(page, frame_stats["last"]).items():
                yield f"{name}, response to {action}", f"{milliseconds:.0f} ms", "", "≤ 100 ms"

        yield from measure_phases(open_lab)
        yield from measure_panels(open_lab)
        page = open_lab("")
        yield "the opening run at the default speed", measure_solve_time(page), "", "8 to 13 s"
        yield (
            "9,689 epochs at the default speed",
            measure_solve_time(open_lab("example=no-biases")),
            "",
            "about 15 s at most",
        )


def measure_phases(open_lab):
    for name, (link, _) in NETWORKS.items():
        page = open_lab(link)
        page.get_by_label("Size of a step").select_option("phase")
        caption = "($('.update-caption')?.textContent)"
        step = f"window.before = {caption}; press('Step')", f"{caption} !== window.before"
        slowest = max(time_until(page, *step) for _ in range(20))
        yield f"{name}, response to a step by phase", f"{slowest:.0f} ms", "", "≤ 100 ms"
        page.get_by_label("Speed").select_option("Every phase")
        locate_button(page, "Train").click()
        on_time = min(1, page.evaluate(MEASURE_FRAMES_SCRIPT, 6)["onTime"])
        yield f"{name}, frames on time, phase by phase", f"{on_time:.0%}", "", "≥ 95%"
        page.close()


def measure_panels(open_lab):
    for name, (link, _) in NETWORKS.items():
        for title, (url_keys, chart_selector) in PANELS.items():
            page = open_lab(f"{link}&{url_keys}")
            page.locator(chart_selector).first.wait_for()
            select_max_speed(page)
            locate_button(page, "Train").click()
            page.wait_for_timeout(1000)
            frame_stats = page.evaluate(MEASURE_FRAMES_SCRIPT, 6)
            result = f"{min(1, frame_stats['onTime']):.0%}, at {frame_stats['perSecond']:,.0f} epochs/s"
            yield f"{name}, frames on time with {title} open", result, "", "≥ 95%"


def measure_solve_time(page):
    milliseconds = time_until(page, "press('Train')", "status().startsWith('Solved')")
    return f"{milliseconds / 1000:.1f} s"
