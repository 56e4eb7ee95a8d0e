"""Figures as the text of a table's cells."""

from collections.abc import Callable

from parsimony_ts._board.figures import Figures, Row
from parsimony_ts._board.wording import fixed

_FORMS: dict[str, Callable[[float], str]] = {
    "solved_mean": lambda value: fixed(value, 1),
    "all_mean": lambda value: fixed(value, 1),
    "vs_peers": lambda value: f"{fixed(value, 2)}×",
    "vs_reference": lambda value: f"{fixed(value, 2)}×",
    "solve_rate": lambda value: f"{fixed(value * 100, 1)}%",
    "cost": lambda value: f"${fixed(value, 2) if value >= 0.1 else fixed(value, 3).removesuffix('0')}",
    "intelligence_index": lambda value: fixed(value, 1),
}


def title(found: Figures) -> str:
    return found.benchmark or "Leaderboard"


def cell(row: Row, field: str, found: Figures) -> tuple[str, str]:
    """A figure, and the small print that follows it."""
    value = getattr(row, field)
    if value is None:
        return "–", ""
    detail = ""
    if field == "rank" and row.rank_range and row.rank_range[0] != row.rank_range[1]:
        detail = f" ({row.rank_range[0]}–{row.rank_range[1]})"
    elif field == found.ranked_by and row.interval:
        detail = f" ({fixed(row.interval[0], 1)} to {fixed(row.interval[1], 1)})"
    elif field == "solve_rate":
        detail = f" ({row.solved}/{row.attempts})"
    elif field == "run" and is_set_apart(row, found):
        detail = " (unverified)"
    return _FORMS.get(field, str)(value), detail


def footnotes(found: Figures) -> list[str]:
    ranges = any(row.interval for row in found.rows)
    return ["Ranges in brackets are 95% bootstrap intervals."] * ranges + found.remarks


def is_set_apart(row: Row, found: Figures) -> bool:
    """Whether a run is unverified among verified ones, which are listed first."""
    return not row.verified and found.rows[0].verified
