"""Shorten unit names to fit a sheet's diagram, while keeping distinct names distinct."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby

MAX_LABEL_LENGTH = 9
PREFIX_LENGTH = MAX_LABEL_LENGTH - 1  # The ellipsis takes one character.


def abbreviate_names(names: Iterable[str]) -> dict[str, str]:
    """Return a unique label of at most MAX_LABEL_LENGTH characters for each of `names`."""
    unique_names = dict.fromkeys(names)
    labels = {name: name for name in unique_names if len(name) <= MAX_LABEL_LENGTH}
    # The sort is stable, so names that share a prefix stay in column order.
    long_names = sorted((name for name in unique_names if name not in labels), key=get_prefix)
    for _, members in groupby(long_names, get_prefix):
        group, used_labels = list(members), set(labels.values())
        group_labels = next(
            candidate
            for candidate in iter_candidate_labels(group)
            if len(set(candidate) - used_labels) == len(group)
        )
        labels.update(zip(group, group_labels, strict=True))
    return labels


def get_prefix(name: str) -> str:
    return name[:PREFIX_LENGTH]


def iter_candidate_labels(names: Sequence[str]) -> Iterator[list[str]]:
    """Yield lists of labels for `names`, which share a prefix, with the most readable list first.

    The labels keep the prefix, then both ends, then the part where the names first differ. The remaining
    lists number the names, and never run out.
    """
    half = PREFIX_LENGTH // 2
    yield [f"{get_prefix(name)}…" for name in names]
    yield [f"{name[:half]}…{name[-half:]}" for name in names]
    columns = enumerate(zip(*names, strict=False))
    start = next((index for index, characters in columns if len(set(characters)) > 1), PREFIX_LENGTH)
    yield [f"…{name[start : start + PREFIX_LENGTH - 1]}…" for name in names]
    for first_number in count(1):
        yield [f"{name[:half]}…#{number}" for number, name in enumerate(names, first_number)]
