"""Response times and download size of the My code panel."""

from statistics import median

from tools import SITE

from tests.benchmarks.pages import launch_lab_factory, time_until
from tests.benchmarks.submissions import AUTOGRAD, PRINTOUTS, WRONG_AUTOGRAD, generate_program
from tests.browser.my_code_steps import CORRECT_PROGRAM, FAULTY_PROGRAM, enter_program

REPEATS = 5
PROGRAMS = {
    "a correct program": [CORRECT_PROGRAM] * REPEATS,
    "a faulty program": [FAULTY_PROGRAM] * REPEATS,
    "a 3-10-10-1 network on its own autograd, correct and faulty": [AUTOGRAD, WRONG_AUTOGRAD],
    "12 programs of random networks": [generate_program(seed)[0] for seed in range(12)],
}
CHECKER_READY_COUNT = "performance.getEntriesByName('checker-ready').length"
REPORT_READY_CONDITION = "$('.check-report') && $('.program-check .primary').ariaDisabled === 'false'"


def measure():
    def format_times(times):
        return f"median {median(times) / 1000:.1f} s, longest {max(times) / 1000:.1f} s"

    with launch_lab_factory() as open_lab:
        page = open_lab("")
        startup_time = time_until(page, "press('My code')", CHECKER_READY_COUNT)
        yield "from opening the panel to a sandbox that is ready", f"{startup_time / 1000:.1f} s", "", ""
        check_count = 0
        for title, programs in PROGRAMS.items():
            times = []
            for program in programs:
                enter_program(page, program)
                time_until(page, "", f"{CHECKER_READY_COUNT} > {check_count}")
                times.append(time_until(page, "press('Check')", REPORT_READY_CONDITION))
                check_count += 1
            yield f"response for {title}", format_times(times), "", "3 s"
        enter_program(page, FAULTY_PROGRAM)
        immediate_times = [time_until(page, "press('Check')", REPORT_READY_CONDITION) for _ in range(REPEATS)]
        yield "response when Check is pressed again at once", format_times(immediate_times), "", ""

        for title, text in PRINTOUTS.items():
            page = open_lab("panel=mycode")  # Start a new interpreter, with empty caches.
            time_until(page, "", "$('#printout-section')")
            time_until(page, "$('#printout-section').open = true", "$('.printout-check > pre')")
            page.get_by_label("Paste what it printed").fill(text)
            time = time_until(page, "press('Check the weights')", "$('.printout-check .check-report')")
            yield f"response for {title}", f"{time / 1000:.1f} s", "", "3 s"
    size = sum(path.stat().st_size for name in ("checker-*", "chunk-editor-*") for path in SITE.rglob(name))
    yield "additional download", f"{size / 1e6:.1f} MB", "", ""
