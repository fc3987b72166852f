"""Working through runs of different lengths with whole-array operations."""

from itertools import pairwise

import numpy as np


def expand(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of `counts` items laid end to end: each item's run, and its place within that run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts).take(run)


def batches(counts: np.ndarray, size: int) -> list[slice]:
    """Slices of the runs that hold about `size` items each, which keeps temporary arrays small."""
    ends = np.cumsum(counts)
    if len(ends) == 0:
        return []
    cuts = {0, *np.searchsorted(ends, np.arange(size, ends[-1], size)).tolist(), len(ends)}
    return [slice(start, stop) for start, stop in pairwise(sorted(cuts))]
