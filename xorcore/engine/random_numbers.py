"""Random numbers as a pure function of (seed, stream, index).

A seed gives the same numbers on every platform and in every release, and any epoch's shuffle can be computed
without replaying the earlier ones. The mixing function is SplitMix64's (Steele, Lea and Flood, 2014).
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .arrays import Array, IntArray

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)


def mix_bits(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Return the SplitMix64 hash of each element of `bits`, in a new array of the same shape."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def sample_uniform(seeds: IntArray, stream: int, count: int) -> Array:
    """Return the first `count` numbers in [0, 1) of `stream` for each of `seeds`, of shape (count, seeds)."""
    key = mix_bits(mix_bits(seeds.astype(np.uint64) + GOLDEN_GAMMA) + np.uint64(stream))
    index = np.arange(1, count + 1, dtype=np.uint64)[:, None]
    return (mix_bits(key + index * GOLDEN_GAMMA) >> np.uint64(11)) / 2.0**53


def sample_permutations(seeds: IntArray, stream: int, count: int) -> NDArray[np.intp]:
    """Return a permutation of range(`count`) from `stream` for each of `seeds`, of shape (count, seeds).

    The result is cached, and is read-only.
    """
    return _sample_permutations(seeds.astype(np.int64).tobytes(), stream, count)


@lru_cache(maxsize=2)  # Every slice of a long epoch requests the same permutations.
def _sample_permutations(seeds: bytes, stream: int, count: int) -> NDArray[np.intp]:
    order = np.argsort(sample_uniform(np.frombuffer(seeds, np.int64), stream, count), axis=0, kind="stable")
    order.flags.writeable = False
    return order
