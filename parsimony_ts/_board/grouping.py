"""Records to boards: one a benchmark, each attempt once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from parsimony_ts._board.arithmetic import mean
from parsimony_ts._board.model import Board, Noted, Run, Subject, Unmeasured
from parsimony_ts._board.reading import Record, read_records
from parsimony_ts._errors import InputError
from parsimony_ts._records import REFERENCE_RUN

Attempts = dict[tuple[str, str], Record]


def read_boards(results: Sequence[Path]) -> list[Board]:
    """The boards in some results files, in the order in which their benchmarks first come."""
    subjects: dict[Subject, dict[str, Attempts]] = defaultdict(lambda: defaultdict(dict))
    replaced: dict[Subject, Counter[str]] = defaultdict(Counter)
    for path in results:
        for subject, record in read_records(path):
            attempts, key = subjects[subject][record.run], record.key
            if (earlier := attempts.get(key)) and _outcome(earlier) != _outcome(record):
                replaced[subject][record.run] += 1
            attempts[key] = record
    boards = [_board(subject, runs, replaced[subject]) for subject, runs in subjects.items()]
    if not any(board.runs for board in boards):
        raise InputError(f"{', '.join(map(str, results))}: holds no run but the reference fixes")
    return [board for board in boards if board.runs]


def _outcome(record: Record) -> object:
    return record.status, record.net, record.solved, record.verified


def _board(subject: Subject, runs: dict[str, Attempts], replaced: Counter[str]) -> Board:
    tasks = _sorted({task for attempts in runs.values() for task, _ in attempts})
    places = {task: place for place, task in enumerate(tasks)}
    built = {name: _run(runs[name].values(), places, replaced[name]) for name in _sorted(runs)}
    reference = built.pop(REFERENCE_RUN, None)
    return Board(subject, tasks, list(built.values()), reference)


def _sorted(names: Iterable[str]) -> list[str]:
    """In JavaScript's order, so that a draw means the same tasks here and on the page."""
    return sorted(names, key=lambda name: name.encode("utf-16-be", "surrogatepass"))


def _run(attempts: Iterable[Record], places: dict[str, int], replaced: int) -> Run:
    records = sorted(attempts, key=lambda record: places[record.task])

    def stated(field: str) -> str | None:
        return next(filter(None, (getattr(record, field) for record in records)), None)

    return Run(
        name=records[0].run,
        verified=all(record.verified for record in records),
        model=stated("model"),
        reasoning=stated("reasoning"),
        agent=stated("agent"),
        organisation=stated("organisation"),
        cost=mean([record.cost for record in records if record.cost is not None]),
        tasks=[places[record.task] for record in records],
        nets=[record.net for record in records],
        verdicts=[record.solved for record in records],
        unmeasured=[Unmeasured(places[r.task], r.status, r.message) for r in records if r.net is None],
        notes=[Noted(places[record.task], note) for record in records for note in record.notes or ()],
        replaced=replaced,
    )
