"""Sums, ratios and ranks, done step for step as page/arithmetic.js does them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


def total(values: Numbers | Sequence[float]) -> float:
    # A running sum adds from left to right, as the page does; `sum` would not.
    return float(np.cumsum(values)[-1]) if len(values) else 0.0


def mean(values: Numbers | Sequence[float]) -> float | None:
    return total(values) / len(values) if len(values) else None


def settled(values: Numbers) -> Numbers:
    """`values` without the noise of float sums, for comparing: 0.1 + 0.2 ties with 0.3."""
    return np.floor(values * 1e9 + 0.5)


def ratio(dividends: Numbers, divisors: Numbers) -> float | None:
    """One sum over the other, or None unless the divisor is positive."""
    divisor = total(divisors)
    return total(dividends) / divisor if settled(np.array(divisor)) > 0 else None


def ranks(values: Numbers) -> Numbers:
    """Lowest first, equal values sharing a rank (1, 1, 3). NaN has no rank."""
    values = settled(values)
    return np.where(np.isnan(values), np.nan, np.searchsorted(np.sort(values), values) + 1.0)


def spearman(first: Numbers, second: Numbers) -> float | None:
    """The rank correlation, with average ranks for ties. Two points always correlate, so it needs three."""
    # The rank from below less the rank from above is twice the average rank's distance from the middle.
    x, y = ranks(first) - ranks(-first), ranks(second) - ranks(-second)
    spread = total(x * x) * total(y * y)
    return total(x * y) / float(np.sqrt(spread)) if len(x) >= 3 and spread else None
