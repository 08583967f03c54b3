"""Detection of the nodes on a tape that are weights.

A weight is a chain of additions, w₀, w₁ = w₀ + Δ, w₂ = w₁ + Δ, …, in which each node also has another use.
The partial sums of a forward pass are used only once, so they do not form a chain.
"""

from collections import defaultdict
from functools import cache
from itertools import islice, pairwise
from math import inf

from ..tracing.lineage import iter_ancestors
from ..tracing.tape import Site, Tape, TracedFloat

type WeightChain = list[TracedFloat]
MIN_CHAIN_HEIGHT = 3
MAX_INIT_DEPTH = 4  # The maximum depth of the expression that initialises a weight.


def find_chains(tape: Tape) -> list[WeightChain]:
    """Return the successive values of each weight on `tape`.

    The result may include momentum velocities and accumulators, which do not affect recovery.
    """
    use_counts = [0] * len(tape.nodes)
    first_uses: dict[int, Site] = {}
    for node in tape.nodes:
        for operand in node.operands:
            use_counts[operand.index] += 1
            first_uses.setdefault(operand.index, node.site)

    # This maps each node that may be a weight, or a partly updated weight, to that weight's tape index.
    weight_origins: dict[int, int] = {}
    links = []
    for node in tape.nodes:
        is_sum = node.operation in ("add", "sub")
        if is_sum:
            links.append((node, *split_weight_and_step(node, use_counts, weight_origins)))
        if use_counts[node.index] > 1 and (is_sum or node.depth <= MAX_INIT_DEPTH):
            weight_origins[node.index] = node.index
        elif is_sum and links[-1][1].index in weight_origins.keys() & {term.index for term in node.operands}:
            weight_origins[node.index] = weight_origins[links[-1][1].index]

    # A node's height is the number of reused nodes in the longest chain that starts at it.
    heights: dict[int, int] = defaultdict(int)
    successor_links: dict[int, list[tuple[TracedFloat, TracedFloat]]] = defaultdict(list)
    for node, old, step in reversed(links):
        heights[node.index] += use_counts[node.index] > 1
        heights[old.index] = max(heights[old.index], heights[node.index])
        successor_links[old.index].append((node, step))

    def find_successors(old: TracedFloat) -> list[TracedFloat]:
        links = successor_links.get(old.index, [])
        if long_successors := [new for new, _ in links if heights[new.index] >= MIN_CHAIN_HEIGHT]:
            return long_successors
        # Near the end of the tape, an update is recognised by an increment that depends on the old weight.
        links = sorted(
            links, key=lambda link: (any(old is a for a in link[0].operands), heights[link[0].index])
        )
        seen: set[int] = set()
        for new, step in reversed(links):
            same_line = use_counts[old.index] == 1 and old.operands and new.site[-1].line == old.site[-1].line
            was_integer = (
                use_counts[old.index] == 1 < use_counts[new.index]
                and not old.operands
                and find_successors(new)
            )
            # This excludes x − mean(x), in which the mean has not passed through the network.
            is_via_network = use_counts[old.index] > 1 and step.depth > old.depth + 1
            if (
                same_line
                or was_integer
                or (is_via_network and any(n is old for n in iter_ancestors([step], old.index, seen)))
            ):
                return [new]
        return []

    def build_chains(starts: list[TracedFloat]) -> list[WeightChain]:
        chains: list[WeightChain] = []
        visited: set[int] = set()
        for start in starts:
            for new in [] if start.index in visited else find_successors(start):
                chain = [start, new]
                while len(next_nodes := find_successors(chain[-1])) == 1:
                    chain += next_nodes
                visited |= {node.index for node in chain[1:-1]} | (set() if next_nodes else {chain[-1].index})
                chains.append(chain)
        return chains

    # If a program makes only a few updates, its weights are recognised by their small initial depth.
    has_few_updates = max(heights.values(), default=0) <= 3 * MIN_CHAIN_HEIGHT

    @cache
    def collect_term_ancestors(site: Site, depth: int) -> set[int]:
        """Return the ancestors of the terms of `depth` added at `site`. A batch's rows share the result."""
        terms = [step for new, _, step in links if step.depth == depth and new.site == site]
        return {node.index for node in iter_ancestors(terms)}

    def can_start_chain(node: TracedFloat) -> bool:
        if heights[node.index] > MIN_CHAIN_HEIGHT or not has_few_updates:
            return heights[node.index] > MIN_CHAIN_HEIGHT
        if node.depth > MAX_INIT_DEPTH or (use_counts[node.index] == 1 and node.operands):
            return False
        # A target is used again at its first site after it has changed the network. An initial weight is not.
        if use_counts[node.index] == 1:
            return True
        site = first_uses[node.index]
        direct_links = [
            (new, step) for new, step in successor_links[node.index] if any(n is node for n in new.operands)
        ]
        reuse_depths = {step.depth for new, step in direct_links if new.site == site}
        return not any(node.index in collect_term_ancestors(site, depth) for depth in reuse_depths)

    starts = [tape.nodes[index] for index in sorted(successor_links) if can_start_chain(tape.nodes[index])]
    chains = build_chains(starts)
    # A target and its error resemble a weight with one update, so such chains are dropped if most weights
    # have had three updates.
    is_long_run = sum(len(chain) > MIN_CHAIN_HEIGHT for chain in chains) > len(chains) / 2
    return [chain for chain in chains if len(chain) > 2 or not is_long_run]


def split_weight_and_step(
    sum_node: TracedFloat, use_counts: list[int], weight_origins: dict[int, int]
) -> tuple[TracedFloat, TracedFloat]:
    """Return the operands of `sum_node` as (possible weight, increment).

    If the weight was scaled first, as by weight decay, the unscaled node is returned.
    """
    left, right = sum_node.operands
    if not left.operands and use_counts[left.index] == 1 and right.depth > MAX_INIT_DEPTH:
        return left, right  # A weight that was initialised as an integer has no operands.
    first, second = sorted(
        sum_node.operands, key=lambda term: (weight_origins.get(term.index, inf), term.index)
    )
    if first.index in weight_origins:
        return first, second
    for term, other in ((first, second), (second, first)):
        if not term.operands:
            return term, other

    def strip_scale(term: TracedFloat) -> TracedFloat:
        if term.operation != "mul" or use_counts[term.index] > 1:
            return term
        scale, scaled = sorted(
            term.operands, key=lambda factor: (factor.depth, factor.index in weight_origins)
        )
        return scaled if scale.depth < MIN_CHAIN_HEIGHT and scaled.index in weight_origins else term

    a, b = strip_scale(first), strip_scale(second)
    return (a, second) if a.index < b.index else (b, first)


def find_frozen_weights(tape: Tape, chains: list[WeightChain]) -> list[WeightChain]:
    """Return a chain of one node for each weight on `tape` that is never updated.

    Such a weight is a random value that is used in many products, but never multiplied by a weight in
    `chains`.
    """
    trained_ids = {node.index for chain in chains for node in chain}
    random_ids: set[int] = set()
    product_counts: dict[int, int] = defaultdict(int)
    inputs: set[int] = set()
    for node in tape.nodes:
        if node.operation == "random":
            random_ids.add(node.index)
        elif node.operation in ("add", "sub", "mul", "div", "round"):
            sources = node.operands[0].index, node.operands[-1].index
            if random_ids.isdisjoint(sources):
                continue
            if node.operation == "mul":
                for index, other in (sources, sources[::-1]):
                    product_counts[index] += 1
                    if other in trained_ids and index in random_ids:
                        inputs.add(index)
            if trained_ids.isdisjoint(sources) and sum(n.index in random_ids for n in node.operands) == 1:
                random_ids.add(node.index)
    frozen = {
        index for index in random_ids - trained_ids - inputs if product_counts[index] > 2 * MIN_CHAIN_HEIGHT
    }
    return [
        [tape.nodes[index]]
        for index in sorted(frozen)
        if not any(
            n.index in frozen or n.index in inputs for n in iter_ancestors(list(tape.nodes[index].operands))
        )
    ]


def get_initial_value(chain: WeightChain) -> float:
    """Return the value of `chain` before training.

    A chain may begin inside the expression that initialises the weight, as with 2·r − 1.
    """
    for old, new in pairwise(chain):
        ancestor_nodes = list(islice(iter_ancestors([new]), 21))
        if len(ancestor_nodes) > 20 or sum(node.operation == "random" for node in ancestor_nodes) != 1:
            return old.value
    return chain[-1].value
