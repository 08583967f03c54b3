"""Draw a sheet's network as black-and-white SVG, with placeholders for its weights, inputs and targets."""

from itertools import chain, product

from .abbreviations import abbreviate_names
from .generation import Homework
from .markup import make_placeholder, render_html

WIDTH, HEIGHT, MARGIN, RADIUS = 680, 250, 120, 15
ROW_HEIGHT = 62  # The minimum height for each unit of a layer.


def get_weight_placeholders(homework: Homework) -> list[list[list[str]]]:
    """Return the weights' placeholders, indexed by layer, source and unit. The last source is the bias."""
    blocks = homework.template.network.get_weight_indices()
    return [[[make_placeholder(int(index)) for index in source] for source in block] for block in blocks]


def get_row_placeholders(homework: Homework) -> tuple[list[str], list[str]]:
    """Return the placeholders of the inputs and those of the targets."""
    network = homework.template.network
    placeholders = [
        make_placeholder(network.weight_count + index)
        for index in range(network.sizes[0] + network.sizes[-1])
    ]
    return placeholders[: network.sizes[0]], placeholders[network.sizes[0] :]


def render_diagram(homework: Homework) -> str:
    sizes, weights = homework.template.network.sizes, get_weight_placeholders(homework)
    height = max(HEIGHT, ROW_HEIGHT * max(sizes))
    xs = [MARGIN + layer * (WIDTH - 2 * MARGIN) / (len(sizes) - 1) for layer in range(len(sizes))]
    ys = [
        [height / 2 + (unit - (size - 1) / 2) * height / max(sizes) for unit in range(size)] for size in sizes
    ]
    lines, shapes, texts = [], [], []

    def add_text(x: float, y: float, text: str, anchor: str = "") -> None:
        anchor_attribute = f' text-anchor="{anchor}"' * bool(anchor)
        texts.append(f'<text x="{x:.0f}" y="{y + 4:.0f}"{anchor_attribute}>{text}</text>')

    for layer, block in enumerate(weights):
        sources, units = sizes[layer], sizes[layer + 1]
        # At this fraction of their length the edges are evenly spaced, so their labels do not overlap.
        fraction = 1 / (units + 1) if units <= sources else sources / (sources + 1)
        for source, unit in product(range(sources), range(units)):
            x0, y0, x1, y1 = xs[layer], ys[layer][source], xs[layer + 1], ys[layer + 1][unit]
            lines.append(f"M{x0:.0f} {y0:.0f}L{x1:.0f} {y1:.0f}")
            x, y = x0 + fraction * (x1 - x0), y0 + fraction * (y1 - y0)
            shapes.append(f'<rect x="{x - 16:.0f}" y="{y - 7:.0f}" width="32" height="14"/>')
            add_text(x, y, block[source][unit])

    inputs, targets = get_row_placeholders(homework)
    labels = abbreviate_names(chain.from_iterable(homework.unit_names))
    for layer, names in enumerate(homework.unit_names):
        for unit, name in enumerate(names):
            x, y = xs[layer], ys[layer][unit]
            label = render_html(t"{labels[name]}")
            shapes.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{RADIUS}" stroke="#000"/>')
            if layer == 0:
                add_text(x - RADIUS - 5, y, f"{label} = {inputs[unit]}", "end")
                continue
            if layer < len(sizes) - 1:
                add_text(x, y, label)
            else:
                add_text(x + RADIUS + 5, y - 8, label, "start")
                add_text(x + RADIUS + 5, y + 8, f"target {targets[unit]}", "start")
            if homework.template.has_bias:
                add_text(x, y + RADIUS + 9, f"b = {weights[layer - 1][-1][unit]}")
    return (
        f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="The network, as in the table" '
        f'style="width:100%;max-width:{WIDTH}px;background:#fff" font-size="13" text-anchor="middle">'
        f'<path d="{"".join(lines)}" stroke="#777"/>'
        f'<g fill="#fff">{"".join(shapes)}</g>{"".join(texts)}</svg>'
    )
