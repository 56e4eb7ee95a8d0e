"""Resampling of tasks. page/bootstrap.js makes the very same draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parsimony_ts._board.arithmetic import Numbers

DRAWS = 1000
SEED = 1
_PICKS_AT_ONCE = 2**21


@dataclass(frozen=True)
class Sample:
    """The sizes of some attempts, and the task of each."""

    tasks: NDArray[np.intp]
    nets: Numbers


def resampled_means(samples: Sequence[Sample], task_count: int) -> Numbers:
    """Each sample's mean in each draw, NaN where a draw has none of its tasks. All share the draws."""
    means = np.empty((len(samples), DRAWS))
    step = max(1, _PICKS_AT_ONCE // task_count)
    for first in range(0, DRAWS, step):
        last = min(first + step, DRAWS)
        times_drawn = _times_drawn(first, last, task_count)
        for place, sample in enumerate(samples):
            # Not a matrix product: waking BLAS's threads takes longer than these sums do.
            weights = times_drawn[sample.tasks]
            with np.errstate(invalid="ignore"):
                means[place, first:last] = np.einsum("t,td->d", sample.nets, weights) / weights.sum(axis=0)
    return means


def central(values: Numbers) -> tuple[float, float]:
    """The ends of the central 95% of `values`, NaN aside."""
    values = np.sort(values[~np.isnan(values)])
    tail = (len(values) - 1) // 40
    return float(values[tail]), float(values[-1 - tail])


def _times_drawn(first: int, last: int, task_count: int) -> Numbers:
    """How often each task (a row) comes up in each draw (a column) from `first` to `last`."""
    draws = last - first
    numbers = _random(np.arange(first * task_count, last * task_count, dtype=np.uint32))
    picks = (numbers / 2**32 * task_count).astype(np.intp).reshape(draws, task_count)
    cells = picks * draws + np.arange(draws)[:, None]
    return np.bincount(cells.ravel(), minlength=task_count * draws).reshape(task_count, draws).astype(float)


def _random(positions: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """SplitMix32. Each number depends on its position alone, and JavaScript has exact 32-bit products."""
    bits = (positions + np.uint32(SEED)) * np.uint32(0x9E3779B9)
    bits = (bits ^ (bits >> 16)) * np.uint32(0x85EBCA6B)
    bits = (bits ^ (bits >> 13)) * np.uint32(0xC2B2AE35)
    return np.asarray(bits ^ (bits >> 16), dtype=np.uint32)
