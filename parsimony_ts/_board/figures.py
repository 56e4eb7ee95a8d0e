"""A board's figures. page/figures.js is its twin, and the tests hold the two equal."""

from collections.abc import Sequence
from typing import Literal

import msgspec
import numpy as np

from parsimony_ts._board.arithmetic import Numbers, mean, ranks, ratio, spearman
from parsimony_ts._board.bootstrap import Sample, central, resampled_means
from parsimony_ts._board.model import Board, IndexScores, Run
from parsimony_ts._board.wording import WORDING, remarks

FEWEST_PEERS = 3


class Row(msgspec.Struct, frozen=True):
    run: str
    rank: int | None
    rank_range: tuple[int, int] | None
    solved_mean: float | None
    interval: tuple[float, float] | None
    all_mean: float | None
    attempts: int
    solved: int | None
    solve_rate: float | None
    measured: int
    vs_reference: float | None
    vs_peers: float | None
    cost: float | None
    intelligence_index: float | None
    verified: bool
    model: str | None
    reasoning: str | None
    agent: str | None
    organisation: str | None


class Spearman(msgspec.Struct, frozen=True):
    rho: float | None
    n: int


class SameModel(msgspec.Struct, frozen=True):
    run: str
    against: str
    ratio: float | None
    tasks: int


class IndexSource(msgspec.Struct, frozen=True):
    version: str | None
    credit: str
    unmatched: list[str]


class Figures(msgspec.Struct, frozen=True):
    """What `board --json` prints for one benchmark."""

    benchmark: str | None
    unit: str
    measurement: str
    ranked_by: Literal["solved_mean", "all_mean"]
    rows: list[Row]
    spearman: Spearman
    same_model: list[SameModel]
    index: IndexSource | None
    remarks: list[str]


def figures(board: Board, index: IndexScores | None = None) -> Figures:
    judged = any(verdict is not None for run in board.runs for verdict in run.verdicts)
    rows = _rows(board, judged, dict(index.scores) if index else {})
    found = Figures(
        benchmark=board.subject.benchmark,
        unit=board.subject.unit,
        measurement=board.subject.measurement,
        ranked_by="solved_mean" if judged else "all_mean",
        rows=rows,
        spearman=_spearman(rows),
        same_model=_same_model(board),
        index=IndexSource(index.version, WORDING["credit"], index.unmatched) if index else None,
        remarks=[],
    )
    return msgspec.structs.replace(found, remarks=list(remarks(board, found)))


def _rows(board: Board, judged: bool, scores: dict[str, float]) -> list[Row]:
    size = len(board.tasks)
    any_verified = any(run.verified for run in board.runs)
    trusted = [run.verified or not any_verified for run in board.runs]
    measured = [_sample(run) for run in board.runs]
    good = [_sample(run, solved_only=True) for run in board.runs]
    ranking = good if judged else measured
    means = np.array([mean(sample.nets) for sample in ranking], dtype=float)
    draws = resampled_means(ranking, size)
    rank = ranks(np.where(trusted, means, np.nan))
    drawn_ranks = np.apply_along_axis(ranks, 0, np.where(np.array(trusted)[:, None], draws, np.nan))
    human = _task_means(board.reference, size)
    field = sum((_tally(s, size) for s, t in zip(good, trusted, strict=True) if t), np.zeros((3, size)))

    def row(place: int) -> Row:
        run = board.runs[place]
        ranked = not np.isnan(rank[place])
        # One task would come up in every draw that counts, and pass for certainty.
        varies = len(set(ranking[place].tasks.tolist())) > 1
        solved = run.verdicts.count(True) if run.verdicts.count(None) < len(run.verdicts) else None
        peers = field - _tally(good[place], size) if trusted[place] else field
        return Row(
            run=run.name,
            rank=int(rank[place]) if ranked else None,
            rank_range=_rank_range(rank[place], drawn_ranks[place]) if ranked and varies else None,
            solved_mean=mean(good[place].nets),
            interval=central(draws[place]) if varies else None,
            all_mean=mean(measured[place].nets),
            attempts=len(run.tasks),
            solved=solved,
            solve_rate=None if solved is None else solved / len(run.tasks),
            measured=len(good[place].nets),
            vs_reference=_versus(good[place], human),
            vs_peers=_versus(good[place], _means_of(peers, fewest_runs=FEWEST_PEERS)),
            cost=run.cost,
            intelligence_index=scores.get(run.name),
            verified=run.verified,
            model=run.model,
            reasoning=run.reasoning,
            agent=run.agent,
            organisation=run.organisation,
        )

    order = np.lexsort((ranks(means), np.logical_not(trusted)))
    return [row(place) for place in order.tolist()]


def _sample(run: Run, *, solved_only: bool = False) -> Sample:
    nets = np.array(run.nets, dtype=float)
    keep = ~np.isnan(nets)
    if solved_only:
        keep &= np.array(run.verdicts, dtype=bool)
    return Sample(np.array(run.tasks, dtype=np.intp)[keep], nets[keep])


def _tally(sample: Sample, size: int) -> Numbers:
    """For each task: the sum of sizes, the number of attempts and the number of runs. Tallies add up."""
    attempts = np.bincount(sample.tasks, minlength=size)
    return np.array([np.bincount(sample.tasks, sample.nets, size), attempts, attempts > 0], dtype=float)


def _means_of(tally: Numbers, fewest_runs: int = 1) -> Numbers:
    sums, attempts, runs = tally
    return np.where(runs >= fewest_runs, sums / np.maximum(attempts, 1), np.nan)


def _task_means(run: Run | None, size: int) -> Numbers:
    return _means_of(_tally(_sample(run), size)) if run else np.full(size, np.nan)


def _versus(sample: Sample, yardstick: Numbers) -> float | None:
    divisors = yardstick[sample.tasks]
    both = ~np.isnan(divisors)
    return ratio(sample.nets[both], divisors[both])


def _rank_range(rank: float, drawn: Numbers) -> tuple[int, int]:
    best, worst = central(drawn)
    return int(min(best, rank)), int(max(worst, rank))


def _spearman(rows: Sequence[Row]) -> Spearman:
    pairs = [(row.solved_mean, row.solve_rate) for row in rows if row.rank and row.solve_rate is not None]
    sizes, rates = np.array(pairs, dtype=float).reshape(-1, 2).T
    return Spearman(spearman(sizes, rates), len(pairs))


def _same_model(board: Board) -> list[SameModel]:
    def compare(run: Run, against: Run) -> SameModel:
        ours, theirs = _task_means(run, len(board.tasks)), _task_means(against, len(board.tasks))
        both = ~np.isnan(ours + theirs)
        return SameModel(run.name, against.name, ratio(ours[both], theirs[both]), int(both.sum()))

    return [
        compare(run, against)
        for run in board.runs
        if run.model and not run.verified
        for against in board.runs
        if against.verified and (against.model, against.reasoning) == (run.model, run.reasoning)
    ]
