"""Python's engine: versions cached by blob hash, their trees, and edits to them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from parsimony_ts._syntax.lru import Lru
from parsimony_ts._syntax.python import grammar, signals
from parsimony_ts._syntax.python.counting import Counting, total
from parsimony_ts._syntax.python.encoding import normalise
from parsimony_ts._syntax.python.outline import Outliner
from parsimony_ts._syntax.python.pieces import Piece
from parsimony_ts._syntax.python.units import END, qualified
from parsimony_ts._syntax.versions import Located, RejectedError, Tally, Unit, Version

# Estimates for the memory bound.
_TREE_BYTES_PER_BYTE = 26
_OBJECT_BYTES = 1000
_UNIT_BYTES = 24
_LOCATED_BYTES = 220


class _Closing(NamedTuple):
    """What follows the members of a class: its `end`, decorators and type parameters."""

    opening: Piece


class _Opened(NamedTuple):
    """The units of a class that come before and after its members, and the name that those are under."""

    head: list[Located]
    owner: str
    tail: list[Located]


class PythonEngine:
    """Each piece has a tree of its own, parsed when its units are first needed. Not thread-safe."""

    signals = staticmethod(signals.signals)

    def __init__(self, memory: int) -> None:
        share = memory // 16
        self.counters: Counter[str] = Counter()
        self._versions: Lru[bytes, PythonVersion | RejectedError] = Lru(5 * share)
        self._outliner = Outliner(3 * share)
        self._trees: Lru[Piece, grammar.Parsed] = Lru(4 * share)
        self._counting = Counting(2 * share, self.counters)
        self._tallies: Lru[Piece, Tally] = Lru(share)
        self._located: Lru[Piece, list[Located]] = Lru(share)

    def read(self, source: bytes) -> Version:
        blob = hashlib.sha1(b"blob %d\0%b" % (len(source), source), usedforsecurity=False).digest()
        version = self._versions.get(blob)
        self.counters["full_parses" if version is None else "tree_hits"] += 1
        if version is None:
            try:
                version = PythonVersion(self, self._outliner.outline(normalise(source)))
            except RejectedError as error:
                version = RejectedError(*error.args)  # Without the traceback, which holds the source.
            self._versions.put(blob, version, len(source) + _OBJECT_BYTES)
        if isinstance(version, RejectedError):
            raise RejectedError(*version.args)
        return version

    def edit(self, earlier: Version, source: bytes) -> Version:
        assert isinstance(earlier, PythonVersion)
        self.counters["incremental_parses"] += 1
        return PythonVersion(self, self._outliner.revise(earlier.pieces, normalise(source)), earlier.pieces)

    def tally(self, piece: Piece, version: "PythonVersion") -> Tally:
        tally = self._tallies.get(piece)
        if tally is None:
            tally = self._counting.tally(
                piece.code, self._parsed(piece, version.origin(piece)).tree.root_node
            )
            self._tallies.put(piece, tally, len(piece.text) + _UNIT_BYTES * len(tally.units))
        return tally

    def locate(self, piece: Piece) -> list[Located]:
        located = self._located.get(piece)
        if located is None:
            located = self._counting.locate(piece.code, self._parsed(piece, None).tree.root_node)
            self._located.put(piece, located, len(piece.text) + _LOCATED_BYTES * len(located))
        return located

    def _parsed(self, piece: Piece, origin: Piece | None) -> grammar.Parsed:
        parsed = self._trees.get(piece)
        if parsed is None:
            earlier = self._trees.get(origin) if origin else None
            self.counters["edited_trees" if earlier else "new_trees"] += 1
            parsed = grammar.parse(piece.code, earlier)
            self._trees.put(piece, parsed, _TREE_BYTES_PER_BYTE * len(piece.text) + _OBJECT_BYTES)
        return parsed


class PythonVersion:
    def __init__(self, engine: PythonEngine, pieces: list[Piece], earlier: Sequence[Piece] = ()) -> None:
        self._engine = engine
        self._earlier = earlier
        self._fell_back = False
        self.pieces = pieces
        self.parts = list(_with_closings(pieces))

    @property
    def text(self) -> bytes:
        return b"".join(piece.text for piece in self.pieces)

    def tally(self, start: int, stop: int) -> Tally:
        tallies = []
        for part in self.parts[start:stop]:
            piece = part.opening if isinstance(part, _Closing) else part
            tally = self._engine.tally(piece, self)
            if piece.opens:
                split = _stand_in(tally.units)
                if part is piece:
                    tally = tally._replace(units=tally.units[:split])
                else:
                    tally = Tally(tally.units[split + 1 :], 0)  # The opening part has all the decisions.
            tallies.append(tally)
        tally = total(tallies)
        if tally.fallback and not self._fell_back:
            self._fell_back = True
            self._engine.counters["fallback_counts"] += 1
        return tally

    def locate(self, start: int, stop: int) -> list[Located]:
        opened = cache(self._opened)
        return [place for index in range(start, stop) for place in self._locate(index, opened)]

    def origin(self, piece: Piece) -> Piece | None:
        """The piece of the earlier version whose tree is best edited into this one's."""
        origin = self._replaced.get(_heading(piece)) or next(iter(self._replaced.values()), None)
        # Editing most of a tree away costs more than parsing what is left.
        return origin if origin and len(origin.text) <= 2 * len(piece.text) + 100 else None

    @cached_property
    def _replaced(self) -> dict[bytes, Piece]:
        kept = set(map(id, self.pieces))
        return {_heading(piece): piece for piece in self._earlier if id(piece) not in kept}

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """For each part, its offset and the index of the part that opens its top-level statement."""
        places, offset, top = [], 0, 0
        for index, part in enumerate(self.parts):
            top = index if isinstance(part, Piece) and not part.indent else top
            places.append((offset, top))
            offset += len(part.text) if isinstance(part, Piece) else 0
        return places

    def _opened(self, top: int) -> _Opened:
        opening = self.parts[top]
        assert isinstance(opening, Piece)
        located = _shift(self._engine.locate(opening), self._places[top][0], "")
        split = _stand_in([place.unit for place in located])
        return _Opened(located[:split], located[split].owner, located[split + 1 :])

    def _locate(self, index: int, opened: Callable[[int], _Opened]) -> list[Located]:
        part, (offset, top) = self.parts[index], self._places[index]
        if isinstance(part, _Closing):
            last = max(place.end for place in self._locate(index - 1, opened))
            return [
                Located(END, last, last, offset, place.owner) if place.unit == END else place
                for place in opened(top).tail
            ]
        if part.opens:
            return opened(top).head
        return _shift(self._engine.locate(part), offset, opened(top).owner if part.indent else "")


def _with_closings(pieces: list[Piece]) -> Iterator[Piece | _Closing]:
    opening = None
    for piece in pieces:
        if not piece.indent:
            if opening:
                yield _Closing(opening)
            opening = piece if piece.opens else None
        yield piece
    if opening:
        yield _Closing(opening)


def _stand_in(units: Sequence[Unit]) -> int:
    """The index of the `pass` that stands for the members. No statement can follow it."""
    return len(units) - 1 - units[::-1].index("Pass")


def _shift(located: list[Located], offset: int, outer: str) -> list[Located]:
    return [
        Located(unit, start + offset, end + offset, statement + offset, qualified(outer, owner))
        for unit, start, end, statement, owner in located
    ]


def _heading(piece: Piece) -> bytes:
    return piece.text[:200].partition(b":")[0]
