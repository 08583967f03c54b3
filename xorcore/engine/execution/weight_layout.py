"""The position of each layer's block in the array of all the weights."""

from functools import lru_cache
from itertools import pairwise


@lru_cache(maxsize=64)
def get_weight_layout(sizes: tuple[int, ...]) -> list[tuple[slice, tuple[int, int, int]]]:
    """Return each layer's slice of the weight array and its block's shape, for the layer sizes `sizes`.

    A shape is (inputs + 1, units, -1), where -1 stands for the networks. Do not mutate the cached list.
    """
    blocks, start = [], 0
    for fan_in, fan_out in pairwise(sizes):
        end = start + (fan_in + 1) * fan_out
        blocks.append((slice(start, end), (fan_in + 1, fan_out, -1)))
        start = end
    return blocks
