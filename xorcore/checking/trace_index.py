"""An index of a tape's nodes by training step, for finding the nodes that hold a given quantity.

A program may store a quantity, such as a delta, multiplied by any constant. A node therefore matches a
quantity if their values stay proportional over several steps.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array, Mask
from .recovery import RecoveredRun
from .tracing import Site, TracedFloat
from .tracing.lineage import collect_ancestors
from .tracing.tape import Span

MAX_STEPS, MAX_QUANTITIES, MAX_ROWS = 10, 400, 8
UNSUPPORTED_OPERATIONS = ("unknown", "sqrt", "round", "rint", "sign", "floor")


class SourceLocation(NamedTuple):
    line: int | None
    # Other lines on which the fix could go, such as a function that `line` calls.
    related: tuple[int, ...] = ()

    @property
    def primary_lines(self) -> tuple[int, ...]:
        return (self.line,) if self.line else ()


def find_calling_line(node: TracedFloat, others: list[TracedFloat]) -> int:
    """Return the line of the outermost call in the site of `node` that none of `others` shares."""
    for depth, span in enumerate(node.site, 1):
        if all(other.site[:depth] != node.site[:depth] for other in others):
            return span.line
    return node.site[-1].line


class TraceIndex:
    """Looks up the nodes of a recovered run. `steps` lists the indexed steps, which share one structure."""

    def __init__(self, recovered: RecoveredRun) -> None:
        self.recovered = recovered
        sites = dict(
            zip(recovered.steps.tolist(), (node.site for node in recovered.error_nodes), strict=True)
        )
        step_signatures = list(zip(np.bincount(recovered.steps), sites.values(), strict=True))
        modal_signature = Counter(step_signatures).most_common(1)[0][0]
        typical_steps = [
            step for step, signature in enumerate(step_signatures) if signature == modal_signature
        ]
        # The first step often differs from the rest, so it is skipped if there are enough others.
        self.steps: list[int] = typical_steps[len(typical_steps) > 2 :][:MAX_STEPS]
        self.update_positions = sorted(node.index for chain in recovered.chains for node in (chain or [])[1:])

    def get_update_ancestors(self, indices: list[int], step: int) -> dict[int, TracedFloat]:
        """Return the nodes of `step` that the updates at `indices` depend on, by tape index, in order."""
        update_nodes = [
            node for weight_index in indices for node in self.recovered.get_update_nodes(weight_index, step)
        ]
        return collect_ancestors(update_nodes, self.get_step_start(step))

    def get_step_start(self, step: int) -> int:
        """Return the tape index that follows the last update before `step`."""
        update_count = bisect_left(self.update_positions, self.recovered.tape_positions[step])
        return self.update_positions[update_count - 1] + 1 if update_count else 0

    @cached_property
    def nodes(self) -> dict[int, list[TracedFloat]]:
        """For every step, the nodes that its updates depend on, in tape order."""
        all_indices = self.recovered.get_indices_except([])
        return {
            step: list(self.get_update_ancestors(all_indices, step).values())
            for step in range(self.recovered.step_count)
        }

    @cached_property
    def series(self) -> list[list[TracedFloat]]:
        """Lists of corresponding nodes, one per indexed step, which share a site and a visit index."""
        nodes_by_visit: dict[tuple[Site, int], list[TracedFloat]] = defaultdict(list)
        for step in self.steps:
            visits: Counter[Site] = Counter()
            for node in self.nodes[step]:
                if node.index in self.recovered.weight_dependent:
                    nodes_by_visit[node.site, visits[node.site]].append(node)
                    visits[node.site] += 1
        return [nodes for nodes in nodes_by_visit.values() if len(nodes) == len(self.steps)]

    @cached_property
    def normalized_series(self) -> Array:
        return self.normalize_rows(
            np.array([[n.value for n in nodes] for nodes in self.series]).reshape(-1, len(self.steps))
        )

    def normalize_rows(self, rows: Array) -> Array:
        """Return `rows`, with shape (rows, indexed steps), with the scale of each row removed.

        A row with too little variation to be identified becomes NaN, which matches nothing. With a single
        step the scale is kept, as a logarithm.
        """
        if len(self.steps) == 1:
            return np.where(rows == 0, np.nan, np.log(np.abs(rows)))
        informative = (np.count_nonzero(rows, axis=1) > 1) & (np.ptp(rows, axis=1) > 0)
        scales = np.abs(rows).max(axis=1) * np.sign(rows[np.arange(len(rows)), (rows != 0).argmax(axis=1)])
        return np.asarray(np.where(informative[:, None], rows / scales[:, None], np.nan))

    def group_by_pass(self, quantity: Array) -> Array:
        """Reshape `quantity` from (…, passes) to (units × batch size, indexed steps).

        The result is limited to `MAX_QUANTITIES` rows.
        """
        pass_indices = np.array([np.flatnonzero(self.recovered.steps == step) for step in self.steps]).T
        return quantity[..., pass_indices].reshape(-1, len(self.steps))[:MAX_QUANTITIES]

    def match_series(self, rows: Array) -> Mask:
        matches = np.zeros(len(self.series), dtype=bool)
        for normalized_row in self.normalize_rows(rows):
            matches |= (np.abs(self.normalized_series - normalized_row) < 1e-9).all(axis=1)
        return matches

    def find_matches(
        self, rows: Array, excluded: Array | None = None, step: int | None = None
    ) -> list[TracedFloat]:
        """Return the nodes of `step` that are proportional to one of `rows` and to none of `excluded`.

        Both arrays have shape (rows, indexed steps). `step` defaults to the first indexed step.
        """
        matches = (
            self.match_series(rows)
            if excluded is None
            else self.match_series(rows) & ~self.match_series(excluded)
        )
        column = 0 if step is None else self.steps.index(step)
        return sorted(
            (self.series[index][column] for index in np.flatnonzero(matches)), key=lambda n: n.index
        )

    def find_batch_matches(self, quantity: Array, step: int) -> list[TracedFloat]:
        """Return the nodes of `step` that match `quantity` at a site that matches for every row of the batch.

        `quantity` has shape (units, passes). One row is weak evidence: where the target is 0, the output
        itself is proportional to the error.
        """
        matches: list[TracedFloat] = []
        for unit in quantity:
            rows = self.group_by_pass(unit)
            informative = rows[~np.isnan(self.normalize_rows(rows)).any(axis=1)][:MAX_ROWS]
            sites = [{node.site for node in self.find_matches(row[None], step=step)} for row in informative]
            common_sites = set.intersection(*sites) if sites else set()
            matches += [node for node in self.find_matches(rows, step=step) if node.site in common_sites]
        return sorted(matches, key=lambda node: node.index)

    def filter_after_error(self, nodes: list[TracedFloat], step: int) -> list[TracedFloat]:
        """Return the `nodes` from the first error of `step` onwards. No earlier node can be a delta."""
        first_error = self.recovered.get_first_error(step)
        return [node for node in nodes if node.index >= first_error.index]

    def find_schedules(self) -> list[Array]:
        """Return the factors that vary between steps, each with shape (steps,).

        Examples are a decaying learning rate and the reciprocal of the batch size.
        """
        scales: dict[tuple[Site, int], dict[int, set[float]]] = defaultdict(lambda: defaultdict(set))
        for step, nodes in self.nodes.items():
            for node in nodes:
                for operand_index, factor in enumerate(
                    node.operands if node.operation in ("mul", "div") else ()
                ):
                    # A learning rate may start at 0. In a later step, a 0 is assumed to be an input.
                    if factor.index not in self.recovered.weight_dependent and (factor.value or not step):
                        divides = operand_index and factor.value and node.operation == "div"
                        scales[node.site, operand_index][step].add(
                            abs(1 / factor.value if divides else factor.value)
                        )
        unique_schedules: dict[bytes, Array] = {}
        for by_step in scales.values():
            values = [value for step_values in by_step.values() for value in step_values]
            is_changing = len(set(values)) > 1 and not set(values) <= self.recovered.table_values
            if is_changing and len(values) == len(by_step) == len(self.nodes):
                schedule = np.array(values) / (values[0] or values[1])
                unique_schedules[schedule.round(9).tobytes()] = schedule
        changing = list(unique_schedules.values())[:3]
        return changing + [np.prod(changing, axis=0)] * (len(changing) > 1)

    def find_state_carriers(self, indices: list[int]) -> list[TracedFloat]:
        """Return the nodes in the updates at `indices` that use a non-weight value from an earlier step."""
        step, varying = self.steps[-1], self.recovered.weight_dependent
        step_start, weights = self.get_step_start(step), self.recovered.weight_node_ids
        return [
            node
            for node in self.get_update_ancestors(indices, step).values()
            if any(
                n.index < step_start and n.index in varying and n.index not in weights for n in node.operands
            )
        ]

    @cached_property
    def forward_calls(self) -> dict[Span, set[Site]]:
        """For each expression of the forward pass, the call stacks that reached it."""
        calls: dict[Span, set[Site]] = defaultdict(set)
        step = self.steps[0]
        for site in {n.site for n in self.nodes[step] if n.index <= self.recovered.tape_positions[step]}:
            for depth, span in enumerate(site):
                calls[span].add(site[:depth])
        return calls

    def get_line(self, node: TracedFloat) -> int:
        """Return the line to report for `node`.

        A function that the forward pass also uses, such as `dot`, is known to be correct, so the line of its
        caller is returned.
        """
        site = node.site
        for depth, span in enumerate(site[1:], 1):
            if span in self.forward_calls and site[:depth] not in self.forward_calls[span]:
                return site[depth - 1].line
        return site[-1].line

    def locate_updates(self, indices: list[int]) -> SourceLocation:
        chains = filter(None, (self.recovered.chains[weight_index] for weight_index in indices))
        lines = list(dict.fromkeys(self.get_line(chain[-1]) for chain in chains))
        return SourceLocation(lines[0], tuple(lines[1:])) if lines else SourceLocation(None)

    def find_equal_nodes(self, quantity: Array) -> list[TracedFloat]:
        """Return the nodes of the first indexed step that equal the first unit's `quantity` in its first
        pass.

        `quantity` has shape (1, units, passes). The values 0 and ±1 are too common to match.
        """
        value = quantity[0, 0, self.recovered.steps == self.steps[0]][0]
        nodes = self.nodes[self.steps[0]] if value not in (0, 1, -1) else []
        return [node for node in nodes if abs(node.value - value) <= 1e-10 * abs(value)]

    def find_unsupported_operation(self) -> TracedFloat | None:
        """Return a node of the updates whose operation no hypothesis models, or None.

        If there is one, a residual need not be a mistake.
        """
        for step, nodes in self.nodes.items():
            for node in nodes:
                if node.index not in self.recovered.weight_dependent:
                    if node.operation == "random" and node.index > self.recovered.tape_positions[step]:
                        return node
                elif (
                    node.operation in UNSUPPORTED_OPERATIONS
                    or (node.operation == "pow" and node.operands[1].value == 0.5)
                    or (node.operation == "limit" and node.value not in (0, 1))
                ):
                    return node
        return None
