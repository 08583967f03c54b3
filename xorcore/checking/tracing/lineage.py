"""Traversal of the computation graph that traced nodes form through their operands."""

from collections.abc import Iterable, Iterator

from .tape import TracedFloat


def iter_ancestors(
    nodes: list[TracedFloat], min_index: int = 0, seen: set[int] | None = None
) -> Iterator[TracedFloat]:
    """Yield `nodes` and their ancestors whose tape index is at least `min_index`.

    Indices in `seen` are skipped, and each yielded index is added to `seen`.
    """
    seen, pending = set() if seen is None else seen, list(nodes)
    while pending:
        node = pending.pop()
        if node.index >= min_index and node.index not in seen:
            seen.add(node.index)
            pending += node.operands
            yield node


def collect_ancestors(nodes: list[TracedFloat], min_index: int = 0) -> dict[int, TracedFloat]:
    """Return `nodes` and their ancestors from `min_index` on, keyed and sorted by tape index."""
    return dict(sorted((node.index, node) for node in iter_ancestors(nodes, min_index)))


def collect_descendants(
    nodes: list[TracedFloat], candidates: Iterable[TracedFloat]
) -> dict[int, TracedFloat]:
    """Return the `candidates` that are in `nodes` or descend from them, keyed by tape index.

    `candidates` must be in tape order.
    """
    root_ids = {node.index for node in nodes}
    descendants: dict[int, TracedFloat] = {}
    for node in candidates:
        if node.index in root_ids or any(operand.index in descendants for operand in node.operands):
            descendants[node.index] = node
    return descendants


def find_consumers(nodes: list[TracedFloat], candidates: Iterable[TracedFloat]) -> list[TracedFloat]:
    """Return the `candidates` outside `nodes` that have one of `nodes` as an operand."""
    used = {node.index for node in nodes}
    return [
        n for n in candidates if n.index not in used and any(operand.index in used for operand in n.operands)
    ]
