"""Latency of `xorcore check`, including Python's startup, and the accuracy of its verdicts."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.benchmarks import submissions
from tests.checking.mutations import MUTATIONS, PROGRAMS, apply_mutations
from tests.checking.test_shared_cases import CASES, EXPECTED_DESCRIPTIONS, FAULTS, read_source_with_fault

SEEDS = range(200, 224)  # Held out: the checker was tuned on lower seeds.


def measure():
    with TemporaryDirectory() as temp_directory:
        # An installed package has cached bytecode, so enable the cache whatever the environment says.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": temp_directory}

        def run_checker(text, settings=None):
            Path(temp_directory, "submission.txt").write_text(text, "utf-8")
            Path(temp_directory, "start.json").write_text(json.dumps(settings), "utf-8")
            command = [
                sys.executable,
                "-m",
                "xorcore",
                "check",
                Path(temp_directory, "submission.txt"),
                "--json",
            ]
            if settings:
                command += [
                    "--experiment",
                    "start" if settings == "start" else Path(temp_directory, "start.json"),
                ]
            start_time = perf_counter()
            output = subprocess.run(command, capture_output=True, env=environment).stdout
            return perf_counter() - start_time, json.loads(output)

        run_checker(PROGRAMS["adam"])
        yield from measure_checker(run_checker)


def measure_checker(run_checker):
    correct_results = [
        run_checker(text)
        for text in [*PROGRAMS.values(), *((CASES / f).read_text("utf-8") for f in EXPECTED_DESCRIPTIONS)]
    ]
    yield format_timing_row(f"the tests' {len(correct_results)} correct programs", correct_results)
    yield format_count_row(
        "reported as correct", [report["verdict"] == "right" for _, report in correct_results]
    )

    cases = [(read_source_with_fault(fault), fault["mistake"], fault["lines"]) for fault in FAULTS]
    cases += [(apply_mutations(edit), edit.name, edit.accepted_lines) for edit in MUTATIONS]
    faulty_results = [run_checker(source) for source, _, _ in cases]
    yield format_timing_row(f"the tests' {len(faulty_results)} injected mistakes", faulty_results)
    are_located = [
        any(actual["name"] == name and actual["line"] in lines for actual in report["mistakes"])
        for (_, name, lines), (_, report) in zip(cases, faulty_results, strict=True)
    ]
    yield format_count_row("reported with their name and line", are_located)

    for title, *arguments in [
        ("a 3-10-10-1 network on its own autograd", submissions.AUTOGRAD),
        ("the same with a mistake", submissions.WRONG_AUTOGRAD),
        ("a 2-3-1 network on 200 rows at a time", submissions.MANY_ROWS),
        *((title, text, "start") for title, text in submissions.PRINTOUTS.items()),
    ]:
        seconds, report = run_checker(*arguments)
        yield f"command: {title}", f"{seconds:.1f} s, `{report['verdict']}`", "", "2 s"

    for title, generate in (
        ("programs", submissions.generate_program),
        ("printouts", submissions.generate_printout),
    ):
        generated = [generate(seed) for seed in SEEDS]
        results = [run_checker(*arguments) for *arguments, _ in generated]
        yield format_timing_row(f"{len(SEEDS)} {title} of random networks", results)
        verdicts = [
            (report["verdict"], case[-1]) for (_, report), case in zip(results, generated, strict=True)
        ]
        yield format_count_row(
            "with the expected verdict", [actual == expected for actual, expected in verdicts], "85%"
        )
        yield format_count_row(
            "with the opposite verdict",
            [actual not in (expected, "unsure") for actual, expected in verdicts],
            "0",
        )


def format_timing_row(title, results):
    seconds = [time for time, _ in results]
    return f"command: {title}", f"median {median(seconds):.1f} s, longest {max(seconds):.1f} s", "", "2 s"


def format_count_row(title, outcomes, target="all"):
    return f"of those, the ones {title}", f"{sum(outcomes)} of {len(outcomes)}", "", target
