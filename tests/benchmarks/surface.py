"""Latency of XOR's error surface, from selecting a plane to painting its 64×64 grid."""

from statistics import median

from tests.benchmarks.pages import launch_lab_factory, time_until

SURFACE_SVG = '$(".surface .graphic > svg")'
# The contours are drawn in hundredths of a cell.
FINE_GRID_CONDITION = '$(".surface .graphic svg svg").viewBox.baseVal.width === 6300'


def measure_plane_selection(page, index, name):
    action = f'enter($(".surface-pair select"), {index}, "change")'
    return time_until(
        page,
        action,
        f'{SURFACE_SVG}.getAttribute("aria-label").includes("{name} and") && {FINE_GRID_CONDITION}',
    )


def measure():
    with launch_lab_factory() as open_lab:
        page = open_lab("example=xor&at=794&panel=surface&slice=1.0.0,1.0.1")
        page.get_by_text("as at epoch 794").wait_for(timeout=60_000)
        planes = [(2, "Bias of h1"), (3, "x1 → h2"), (6, "h1 → y")] * 3
        times = [measure_plane_selection(page, *plane) for plane in planes]
        result = f"{median(times):.0f} ms, at worst {max(times):.0f} ms"
        yield "a 64×64 error surface for XOR, computed and drawn", result, "", "under 100 ms"
