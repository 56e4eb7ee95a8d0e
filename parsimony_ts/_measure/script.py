"""The edit script of a file: a shortest way from the units of one version to those of the next.

Its totals need only the units of the parts that changed. Its steps are placed when they are first asked for.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import astuple

from parsimony_ts._errors import RejectedError
from parsimony_ts._measure.alignment import Stretch, common_length, differences
from parsimony_ts._syntax.versions import Mention, Unit, Version


class Step(Struct, gc=False):
    """A unit that is kept or, if `changed`, removed or added."""

    unit: Unit
    start: int
    end: int
    statement: int
    owner: str
    role: str
    changed: bool = False


Identity = Callable[[Step], Hashable]


class Script:
    """`mentions` counts the checks, imports and evaluations that the change adds, less those it removes."""

    def __init__(self, path: str, before: Version, after: Version) -> None:
        self.path, self.before, self.after = path, before, after
        self.decisions = 0
        self.mentions: Counter[Mention] = Counter()
        removed: dict[Stretch, int] = {}
        old: list[Unit] = []
        new: list[Unit] = []
        for stretch in differences(before.parts, after.parts):
            left, right = before.contrast(stretch.before, after, stretch.after)
            self.decisions += right.decisions - left.decisions
            if left.units != right.units:
                removed[stretch] = len(left.units) - common_length(left.units, right.units)
                old += left.units
                new += right.units
                self.mentions.update(right.mentions)
                self.mentions.subtract(left.mentions)
        self.net, total = len(new) - len(old), sum(removed.values())
        # A script must at least remove the units of which the version after has fewer. Above that bound, a
        # better script may match units across the unchanged parts between the stretches.
        if len(removed) > 1 and total > max(0, -self.net) and total > (Counter(old) - Counter(new)).total():
            removed = _realigned(before, after, removed, total + self.net, total)
        self.removed = sum(removed.values())
        self.added = self.removed + self.net
        self.stretches = removed  # What each removes. Aligning each alone gives a shortest script.

    @cached_property
    def steps(self) -> tuple[list[Step], list[Step]]:
        """Those of the changed stretches, before and after. Of the shortest scripts, one a reader expects."""
        old: list[Step] = []
        new: list[Step] = []
        for stretch, removed in self.stretches.items():
            sides = self.before.locate_contrast(stretch.before, self.after, stretch.after)
            left, right = ([Step(*astuple(place)) for place in side] for side in sides)
            for edit in _natural(left, right, removed):
                for step in left[slice(*edit.before)] + right[slice(*edit.after)]:
                    step.changed = True
            old += left
            new += right
        return old, new


def statements(steps: Sequence[Step]) -> list[list[Step]]:
    """The steps of each statement. A compound statement's header and its `end` come apart."""
    return [list(group) for _, group in groupby(steps, attrgetter("statement"))]


def _realigned(
    before: Version, after: Version, removed: dict[Stretch, int], insertions: int, deletions: int
) -> dict[Stretch, int]:
    """Align neighbouring stretches together, unless the code between them proves that to be needless."""
    groups: list[list[Stretch]] = []
    for stretch in removed:
        if not groups or _separates(
            before, groups[-1][-1].before[1], stretch.before[0], insertions, deletions
        ):
            groups.append([])
        groups[-1].append(stretch)
    best: dict[Stretch, int] = {}
    for group in groups:
        apart = {stretch: removed[stretch] for stretch in group}
        if len(group) > 1:
            whole = Stretch(
                (group[0].before[0], group[-1].before[1]), (group[0].after[0], group[-1].after[1])
            )
            left, right = before.excerpt(*whole.before).units, after.excerpt(*whole.after).units
            together = len(left) - common_length(left, right, len(left) - sum(apart.values()))
            if together < sum(apart.values()):
                apart = {whole: together}
        best |= apart
    return best


def _separates(version: Version, start: int, stop: int, insertions: int, deletions: int) -> bool:
    """Whether any script shorter than the one in hand must match some unit of these parts with itself.

    Then the best script is the best of each side. A shorter script cannot shift a unit by more than `reach`,
    so one with no equal that near is either matched with itself, or both deleted and inserted; and there
    are too many such units here for that. A few parts usually show it, and the rest are never counted.
    """
    reach, needed = insertions + deletions, min(insertions, deletions)
    units: list[Unit] = []
    enough = 2 * reach + 4 * needed
    for part in range(start, stop):
        try:
            units += version.excerpt(part, part + 1).units
        except RejectedError:  # Unreadable code that did not change costs nothing, so it matches itself.
            return True
        if len(units) >= enough:
            copies = Counter(units)
            if sum(copies[unit] == 1 for unit in units[reach : len(units) - reach]) >= needed:
                return True
            enough = len(units) * 3 // 2
    return False


def _natural(left: list[Step], right: list[Step], removed: int) -> list[Stretch]:
    """Keep whole statements together, and units within their function, wherever that costs nothing."""
    by_unit: Identity = attrgetter("unit")
    by_owner: Identity = attrgetter("unit", "owner")
    for method, identity in ((_by_statement, by_owner), (_by_unit, by_owner), (_by_statement, by_unit)):
        edits = method(left, right, identity)
        if sum(edit.before[1] - edit.before[0] for edit in edits) == removed:
            return edits
    return _by_unit(left, right, by_unit)


def _by_unit(left: list[Step], right: list[Step], identity: Identity) -> list[Stretch]:
    return differences([*map(identity, left)], [*map(identity, right)])


def _by_statement(left: list[Step], right: list[Step], identity: Identity) -> list[Stretch]:
    old, new = ([tuple(map(identity, run)) for run in statements(side)] for side in (left, right))
    old_starts, new_starts = (list(accumulate(map(len, runs), initial=0)) for runs in (old, new))
    edits = []
    for block in differences(old, new):
        a, a_end = (old_starts[index] for index in block.before)
        b, b_end = (new_starts[index] for index in block.after)
        for (start, stop), (new_start, new_stop) in _by_unit(left[a:a_end], right[b:b_end], identity):
            edits.append(Stretch((a + start, a + stop), (b + new_start, b + new_stop)))
    return edits
