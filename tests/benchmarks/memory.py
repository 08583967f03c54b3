"""Heap sizes over many restarts and over a long run. They should stay constant."""

from tests.benchmarks.pages import launch_lab_factory, time_until
from tests.browser.steps import select_max_speed

# The worker does not expose its interpreter, so capture its memory when WebAssembly is instantiated.
CAPTURE_MEMORY_SCRIPT = """() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (module, imports) => {
        const instance = await instantiate(module, imports);
        self.capturedMemory ??= imports?.env?.memory ?? instance.exports?.memory;
        return instance;
    };
}"""


def measure_heaps(page):
    """Return the sizes in MB of the WebAssembly heap and, after garbage collection, the JavaScript heap."""
    cdp_session = page.context.new_cdp_session(page)
    cdp_session.send("HeapProfiler.collectGarbage")
    used = cdp_session.send("Runtime.getHeapUsage")["usedSize"]
    return page.workers[0].evaluate("capturedMemory.buffer.byteLength") / 1e6, used / 1e6


def format_rows(title, readings):
    for name, sizes in zip(("WebAssembly", "JavaScript"), zip(*readings, strict=True), strict=True):
        yield f"{name} heap {title}", " → ".join(f"{size:.1f}" for size in sizes) + " MB", "", "constant"


def seek_epoch(page, epoch):
    time_until(
        page,
        f"enter($('#epoch'), {epoch}, 'change')",
        f"status().includes(' {epoch:,}') && !status().startsWith('Going')",
    )


def measure():
    with launch_lab_factory() as open_lab:
        page, readings = open_lab("example=xor&max_error=0&panel=arithmetic", CAPTURE_MEMORY_SCRIPT), []
        for restart in range(1, 201):
            time_until(page, "press('New weights')", f"location.hash.includes('seed={2 + restart}&')")
            seek_epoch(page, 300)
            if restart in (20, 100, 200):
                readings.append(measure_heaps(page))
        yield from format_rows("after 20, 100 and 200 restarts", readings)

        page, readings = open_lab("example=xor&max_error=0&max_epochs=1000000", CAPTURE_MEMORY_SCRIPT), []
        select_max_speed(page)
        for epoch in (20_000, 100_000, 200_000):
            seek_epoch(page, epoch)
            readings.append(measure_heaps(page))
        yield from format_rows("at 20,000, 100,000 and 200,000 epochs", readings)
        seek_ms = time_until(
            page, "enter($('.timeline .scrubber'), 99_967)", "status().startsWith('Paused at epoch 99,967')"
        )
        yield "a backward seek within that run", f"{seek_ms:.0f} ms", "", "≤ 100 ms"
