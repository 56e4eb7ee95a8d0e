"""The statements of an edit script that merely came from elsewhere in the change."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from parsimony_ts._measure.alignment import common_length, differences
from parsimony_ts._measure.script import Script, Step, statements
from parsimony_ts._syntax.versions import Unit

# Anything shorter, such as `return x`, turns up in two places by chance.
_SHORTEST_MOVE = 3
_CANDIDATES = 16

Statement = tuple[Unit, ...]
Spot = tuple[int, int]  # A row, such as a file, and a statement in it.


class Moves(NamedTuple):
    """`written` are the statements that neither stayed nor moved."""

    any_moved: bool
    written: Iterable[Spot]


def moved(scripts: Sequence[Script]) -> int:
    """By how much `added` falls when the statements that only moved are set aside."""
    added = sum(script.added for script in scripts)
    if not (added and any(script.removed for script in scripts)):
        return 0
    old, new = ([units_of(statements(script.steps[side])) for script in scripts] for side in (0, 1))
    take_out_moves(old, new)
    return max(0, added - added_units(old, new))


def units_of(statements: Iterable[list[Step]]) -> list[Statement]:
    return [tuple([step.unit for step in each]) for each in statements]


def added_units(old: list[list[Statement]], new: list[list[Statement]]) -> int:
    """What each row of `new` adds to its row of `old`."""
    rows = (
        ([*chain(*left)], [*chain(*right)]) for left, right in zip(old, new, strict=True) if left != right
    )
    return sum(len(right) - common_length(left, right) for left, right in rows)


def take_out_moves(old: list[list[Statement]], new: list[list[Statement]]) -> Moves:
    """Empty the statements that moved, on both sides."""
    gone: dict[Spot, Statement] = {}
    come: dict[Spot, Statement] = {}
    for file, (left, right) in enumerate(zip(old, new, strict=True)):
        for stretch in differences(left, right) if left != right else ():
            gone.update({(file, index): left[index] for index in range(*stretch.before)})
            come.update({(file, index): right[index] for index in range(*stretch.after)})
    pairs = list(_pairs(gone, come))
    for (old_file, old_index), (new_file, new_index) in pairs:
        old[old_file][old_index] = new[new_file][new_index] = ()
    return Moves(bool(pairs), come)


def _pairs(gone: dict[Spot, Statement], come: dict[Spot, Statement]) -> Iterator[tuple[Spot, Spot]]:
    """Greedily pair the longest runs of equal statements. Paired ones are taken out of both maps."""
    origins: defaultdict[Statement, deque[Spot]] = defaultdict(deque)
    for place, statement in gone.items():
        origins[statement].append(place)
    for place, statement in list(come.items()):
        if not (candidates := origins.get(statement)):
            continue
        while candidates and candidates[0] not in gone:
            candidates.popleft()
        runs = ([*_run(gone, come, origin, place)] for origin in islice(candidates, _CANDIDATES))
        run = max(runs, key=len, default=[])
        if sum(len(gone[origin]) for origin, _ in run) >= _SHORTEST_MOVE:
            yield from run
            for origin, target in run:
                del gone[origin], come[target]


def _run(
    gone: dict[Spot, Statement], come: dict[Spot, Statement], origin: Spot, target: Spot
) -> Iterator[tuple[Spot, Spot]]:
    while origin in gone and gone[origin] == come.get(target):
        yield origin, target
        origin, target = (origin[0], origin[1] + 1), (target[0], target[1] + 1)
