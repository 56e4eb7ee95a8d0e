"""What a board says in words. The sentences are in wording.json, which the page uses too."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from importlib.resources import files
from typing import TYPE_CHECKING, Any, get_args

from parsimony_ts._board.model import Board
from parsimony_ts._records import Status

if TYPE_CHECKING:
    from parsimony_ts._board.figures import Figures

WORDING: dict[str, Any] = json.loads((files(__package__) / "wording.json").read_bytes())
_STATUSES = {*get_args(Status), "no_amount"}
# With sizes as long-tailed as real ones, a 95% interval over this many tasks covers about 90%.
_FEW_TASKS = 100


def fixed(value: float, places: int) -> str:
    """Rounded as JavaScript's `toFixed` rounds, so that the terminal and the page show the same digits."""
    rounded = Decimal(value).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return f"{rounded or abs(rounded):f}"


def headings(found: Figures) -> dict[str, str]:
    """The table's columns by field. Those that only some boards have are left out of the others."""
    size = WORDING["sizes"][found.measurement].format(unit=found.unit)
    added = " added" if found.measurement == "net" else ""
    absent = {f for f in ("cost", "intelligence_index") if all(getattr(r, f) is None for r in found.rows)}
    if found.ranked_by == "all_mean":
        absent |= {"solved_mean", "vs_peers", "vs_reference", "measured"}
    columns: dict[str, str] = WORDING["columns"]
    return {f: title.format(size=size, added=added) for f, title in columns.items() if f not in absent}


def remarks(board: Board, found: Figures) -> Iterator[str]:
    yield from _on_correlation(found)
    yield from _on_trust(board, found)
    yield from _on_scarcity(board, found)
    for pair in found.same_model:
        values = {
            "run": pair.run,
            "against": pair.against,
            "tasks": f"{pair.tasks} task{'s' * (pair.tasks != 1)}",
        }
        if pair.ratio is None:
            yield _say("same_model_no_ratio", **values)
        else:
            yield _say("same_model", ratio=fixed(pair.ratio, 2), **values)
    if index := found.index:
        version = f"version {index.version}" if index.version else "version not stated"
        yield _say("index", version=version, credit=index.credit)
        if index.unmatched:
            yield _say("unmatched", models=", ".join(index.unmatched))


def _on_correlation(found: Figures) -> Iterator[str]:
    rho, n = found.spearman.rho, found.spearman.n
    if rho is not None:
        # With no link, rho has a variance of 1 / (n - 1): this is a two-sided test at 5%.
        clear = abs(rho) * math.sqrt(n - 1) > 1.96
        yield _say(("more" if rho > 0 else "less") if clear else "no_link", n=n, rho=fixed(rho, 2))


def _on_trust(board: Board, found: Figures) -> Iterator[str]:
    verified = {run.verified for run in board.runs}
    if False in verified:
        yield _say("own" if board.subject.own else "unverified" if True in verified else "none_verified")
    if found.ranked_by == "all_mean":
        yield _say("no_verdicts")
    else:
        yield from _counted("some_verdicts", ((run.name, run.verdicts.count(None)) for run in board.runs))
    every_run = [*board.runs, board.reference] if board.reference else board.runs
    unknown = ((run.name, sum(item.status not in _STATUSES for item in run.unmeasured)) for run in every_run)
    yield from _counted("unknown_status", unknown)
    yield from _counted("replaced", ((run.name, run.replaced) for run in every_run))


def _on_scarcity(board: Board, found: Figures) -> Iterator[str]:
    if len(board.tasks) <= _FEW_TASKS and any(row.interval for row in found.rows):
        yield _say("few_tasks", n=len(board.tasks))
    if found.ranked_by == "solved_mean" and all(row.vs_peers is None for row in found.rows):
        yield _say("no_peers")


def _counted(remark: str, counts: Iterable[tuple[str, int]]) -> Iterator[str]:
    if runs := [f"{count} in {name}" for name, count in counts if count]:
        yield _say(remark, runs=", ".join(runs[:5]) + (", and more" if runs[5:] else ""))


def _say(remark: str, **values: object) -> str:
    sentence: str = WORDING["remarks"][remark]
    return sentence.format(**values)
