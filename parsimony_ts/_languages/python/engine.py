"""Python's engine. It cuts a file into pieces, and counts the lines in which two of them differ."""

import io
import tokenize
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate, islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node, Query

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages.python import grammar
from parsimony_ts._languages.python.lines import BLOCK_END, TAIL, Layout, Line, Lines, Place
from parsimony_ts._languages.python.outline import Origins, Outliner
from parsimony_ts._languages.python.pieces import Piece
from parsimony_ts._languages.python.skeletons import Skeletons
from parsimony_ts._languages.python.statements import Statements, is_sound, total
from parsimony_ts._languages.python.units import mentions
from parsimony_ts._lru import Lru
from parsimony_ts._syntax import counters
from parsimony_ts._syntax.grammars import Grammar
from parsimony_ts._syntax.tags import TOP, Tag, TagIndex, find_tags
from parsimony_ts._syntax.trees import TREE_BYTES_PER_BYTE, Parsed
from parsimony_ts._syntax.versions import (
    END,
    Contrast,
    Excerpt,
    Located,
    Range,
    Unit,
    Version,
    line_at,
    qualified,
    shared_ends,
)

# Estimates for the memory bound.
_OBJECT_BYTES = 1000
_UNIT_BYTES = 24
_LOCATED_BYTES = 220
_PLACE_BYTES = 150


class _Closing(Struct, frozen=True, gc=False):
    """What follows the members of a class: its `end`, decorators and type parameters."""

    opening: Piece


class PythonEngine:
    """Nothing is parsed until its units are needed. Not thread-safe."""

    weight = 2

    def __init__(self, described: Grammar, folder: Path, memory: int) -> None:
        share = memory // 16
        self.checks = described.roles["check"]
        self._outliner = Outliner(3 * share)
        self._layouts: Lru[Piece, tuple[Layout | None]] = Lru(share)
        self._trees: Lru[Piece, Parsed] = Lru(3 * share)
        # Most edited trees are never wanted again, and must not push out those of the bases.
        self._edited_trees: Lru[Piece, Parsed] = Lru(share)
        self._statements = Statements(folder, described.roles)
        self._skeletons = Skeletons(self._statements, share)
        self._lines = Lines(2 * share)
        self._excerpts: Lru[Piece, Excerpt] = Lru(share)
        self._located: Lru[Piece, list[Located]] = Lru(share)
        self._tags: Lru[Piece, TagIndex] = Lru(share)
        self._review = cache(lambda: Query(grammar.LANGUAGE, (folder / described.review).read_text("utf-8")))

    def parse(self, source: bytes, earlier: Version | None = None) -> Version:
        if isinstance(earlier, PythonVersion):
            return PythonVersion(self, *self._outliner.revise(earlier.pieces, _text(source)))
        return PythonVersion(self, self._outliner.outline(_text(source)), {})

    def layout(self, piece: Piece) -> Layout | None:
        if known := self._layouts.get(piece):
            return known[0]
        layout = self._lines.layout(piece)
        size = 2 * len(piece.text) + _PLACE_BYTES * len(layout.order if layout else ())
        self._layouts.put(piece, (layout,), size)
        return layout

    def units(self, lines: Iterable[Line]) -> Excerpt:
        return total([line.excerpt or self._count(line) for line in lines])

    def place(self, lines: Iterable[Line], places: Iterable[Place]) -> list[Located]:
        located = []
        for line, (source, offset, statement, owner) in zip(lines, places, strict=True):
            own = source.located if source.located is not None else self._place(source)
            offset -= len(source.form.before)
            if line is BLOCK_END:
                last = offset + max(each.end for each in own)
                located.append(Located(END, last, last, statement, owner))
                continue
            simple = line.is_simple
            located += [
                Located(
                    each.unit,
                    each.start + offset,
                    each.end + offset,
                    each.statement + offset if simple else statement,
                    owner,
                    each.role,
                )
                for each in own
            ]
        return located

    def excerpt(self, piece: Piece, origin: Piece | None) -> Excerpt:
        excerpt = self._excerpts.get(piece)
        if excerpt is None:
            if layout := self.layout(piece):
                excerpt = self.units(layout.order)
            else:
                excerpt = self._statements.excerpt(piece.code, self._root(piece, origin), docstring=True)
            self._excerpts.put(piece, excerpt, len(piece.text) + _UNIT_BYTES * len(excerpt.units))
        return excerpt

    def locate(self, piece: Piece) -> list[Located]:
        located = self._located.get(piece)
        if located is None:
            if layout := self.layout(piece):
                located = self.place(*layout)
            else:
                located = self._statements.locate(piece.code, self._root(piece, None), docstring=True)
            self._located.put(piece, located, len(piece.text) + _LOCATED_BYTES * len(located))
        return located

    def class_name(self, opening: Piece) -> str:
        return next(place.owner for place in reversed(self.locate(opening)) if place.unit == "Pass")

    def tags(self, piece: Piece, origin: Piece | None) -> TagIndex:
        """None come from a tree that cannot be trusted."""
        index = self._tags.get(piece)
        if index is None:
            code, root = piece.code, self._root(piece, origin)
            index = TagIndex(
                find_tags(self._review(), root, code, 0, len(code)) if is_sound(code, root) else ()
            )
            self._tags.put(piece, index, len(piece.text) + _LOCATED_BYTES * len(index.tags))
        return index

    def _count(self, line: Line) -> Excerpt:
        excerpt = self._skeletons.excerpt(line.code)
        if not line.is_simple:
            decisions = 0 if line.form is TAIL else excerpt.decisions - line.form.other_decisions
            excerpt = Excerpt(excerpt.units[line.own(excerpt.units)], decisions, excerpt.fallback)
        line.excerpt = excerpt
        return excerpt

    def _place(self, line: Line) -> list[Located]:
        located = self._skeletons.locate(line.code)
        line.located = located[line.own([each.unit for each in located])]
        return line.located

    def _tree(self, piece: Piece) -> Parsed | None:
        return self._trees.get(piece) or self._edited_trees.get(piece)

    def _root(self, piece: Piece, origin: Piece | None) -> Node:
        parsed = self._tree(piece)
        if parsed is None:
            earlier = self._tree(origin) if origin else None
            parsed = grammar.parse(piece.code, earlier)
            trees = self._edited_trees if earlier else self._trees
            trees.put(piece, parsed, TREE_BYTES_PER_BYTE * len(piece.text) + _OBJECT_BYTES)
        return parsed.tree.root_node


class PythonVersion:
    def __init__(self, engine: PythonEngine, pieces: list[Piece], origins: Origins) -> None:
        self._engine = engine
        self._origins = origins
        self._fell_back = False
        self.pieces = pieces
        self.parts = list(_with_closings(pieces))

    @property
    def text(self) -> bytes:
        return b"".join(piece.text for piece in self.pieces)

    def excerpt(self, start: int, stop: int) -> Excerpt:
        excerpts = []
        for part in self.parts[start:stop]:
            piece = part.opening if isinstance(part, _Closing) else part
            excerpt = self._engine.excerpt(piece, self._origins.get(piece))
            if piece.opens:
                split = _stand_in(excerpt.units)
                if part is piece:
                    excerpt = replace(excerpt, units=excerpt.units[:split])
                else:
                    excerpt = Excerpt(
                        excerpt.units[split + 1 :], 0
                    )  # The opening part has all the decisions.
            excerpts.append(excerpt)
        return self._noting_fallback(total(excerpts))

    def contrast(self, parts: Range, later: Version, later_parts: Range) -> Contrast:
        assert isinstance(later, PythonVersion)
        old, new = self._lines(*parts), later._lines(*later_parts)
        start, end = shared_ends(old, new)
        left, right = (side[start : len(side) - end] for side in (old, new))
        return partial(self._count, left), partial(later._count, right)

    def locate(self, start: int, stop: int) -> list[Located]:
        return [place for index in range(start, stop) for place in self._locate(index)]

    def locate_contrast(
        self, parts: Range, later: Version, later_parts: Range
    ) -> tuple[list[Located], list[Located]]:
        assert isinstance(later, PythonVersion)
        match [self._layout(index) for index in range(*parts)], [*map(later._layout, range(*later_parts))]:
            case [Layout() as old], [Layout() as new]:
                # A line on each side stays, so that an edit can be shown at a statement's bounds.
                # Lines are compared by value, or what is shown would depend on what the cache has kept.
                owned = (
                    [(line.code, line.form is TAIL, place[3]) for line, place in zip(*side, strict=True)]
                    for side in (old, new)
                )
                start, end = (max(size - 1, 0) for size in shared_ends(*owned))
                left, right = (
                    self._engine.place(order[start : len(order) - end], places[start : len(order) - end])
                    for order, places in (old, new)
                )
                return self._shifted(left, parts[0]), later._shifted(right, later_parts[0])
        return self.locate(*parts), later.locate(*later_parts)

    def tags(self, low: int, high: int, roles: Sequence[str] = ()) -> list[Tag]:
        touched = range(bisect_right(self.ends, low), min(bisect_left(self.ends, high) + 1, len(self.parts)))
        tags = []
        for index in sorted({*touched, *(self._places[index][1] for index in touched)}):
            piece, (offset, top) = self.parts[index], self._places[index]
            if isinstance(piece, _Closing):
                continue
            # What reaches the stand-in for a class's members ends where they do.
            size, outer = len(piece.text), self._places[top][0] if piece.indent else TOP
            first, stop = min(low - offset, size), min(high - offset, size)
            closed = self.ends[self._closings[index]] if piece.opens else 0
            tags += [
                Tag(
                    tag.role,
                    tag.start + offset,
                    tag.end + offset if tag.end <= size else closed,
                    tag.name,
                    outer if tag.parent == TOP else tag.parent + offset,
                )
                for tag in self._engine.tags(piece, self._origins.get(piece)).reaching(first, stop)
                if not roles or tag.role in roles
            ]
        return tags

    @cached_property
    def _closings(self) -> dict[int, int]:
        """The last part of each top-level statement, by its first."""
        return {top: index for index, (_, top) in enumerate(self._places)}

    @cached_property
    def ends(self) -> list[int]:
        return list(accumulate(len(part.text) if isinstance(part, Piece) else 0 for part in self.parts))

    def _layout(self, index: int) -> Layout | None:
        part = self.parts[index]
        return self._engine.layout(part) if isinstance(part, Piece) and not part.opens else None

    def _lines(self, start: int, stop: int) -> list[Line]:
        """A part that has no layout of its own counts as one line."""
        lines = []
        for index in range(start, stop):
            layout = self._layout(index)
            lines += layout.order if layout else [Line(b"", excerpt=self.excerpt(index, index + 1))]
        return lines

    def _count(self, lines: list[Line]) -> Excerpt:
        excerpt = self._noting_fallback(self._engine.units(lines))
        return replace(excerpt, mentions=[*mentions(excerpt.units, self._engine.checks)])

    def _noting_fallback(self, excerpt: Excerpt) -> Excerpt:
        if excerpt.fallback and not self._fell_back:
            self._fell_back = True
            counters["fallback_counts"] += 1
        return excerpt

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """For each part, its offset and the index of the part that opens its top-level statement."""
        places, offset, top = [], 0, 0
        for index, part in enumerate(self.parts):
            top = index if isinstance(part, Piece) and not part.indent else top
            places.append((offset, top))
            offset += len(part.text) if isinstance(part, Piece) else 0
        return places

    def _locate(self, index: int) -> list[Located]:
        part, (offset, top) = self.parts[index], self._places[index]
        if isinstance(part, Piece) and not part.opens:
            return self._shifted(self._engine.locate(part), index)
        located = self._engine.locate(part if isinstance(part, Piece) else part.opening)
        split = _stand_in([place.unit for place in located])
        if isinstance(part, Piece):
            return self._shifted(located[:split], index)
        last = max(place.end for place in self._locate(index - 1))
        return [
            Located(END, last, last, offset, place.owner) if place.unit == END else place
            for place in self._shifted(located[split + 1 :], top)
        ]

    def _shifted(self, located: list[Located], index: int) -> list[Located]:
        """Units of a part, in their places in the file."""
        (offset, top), outer = self._places[index], ""
        if top != index and isinstance(opening := self.parts[top], Piece):
            outer = self._engine.class_name(opening)
        owners = {owner: qualified(outer, owner) for owner in {place.owner for place in located}}
        return [
            Located(
                place.unit,
                place.start + offset,
                place.end + offset,
                place.statement + offset,
                owners[place.owner],
                place.role,
            )
            for place in located
        ]


def _text(source: bytes) -> bytes:
    """The source as CPython reads it, in UTF-8 with LF line ends."""
    source = _with_line_feeds(source)
    if b"\0" in source:
        line = line_at(source, source.index(b"\0"))
        raise RejectedError("syntax_error", line, "source code cannot contain null bytes")
    # `tokenize` wants the lines that it searches to be UTF-8 already. The compiler does not.
    head = (line.decode(errors="replace").encode() for line in islice(io.BytesIO(source), 2))
    try:
        return _with_line_feeds(source.decode(tokenize.detect_encoding(head.__next__)[0]).encode())
    except UnicodeDecodeError as error:
        cause = f"not valid {error.encoding}: {error.reason}"
        raise RejectedError("syntax_error", line_at(error.object, error.start), cause) from None
    except (SyntaxError, LookupError, ValueError) as error:
        raise RejectedError("syntax_error", 1, str(error)) from None


def _with_line_feeds(text: bytes) -> bytes:
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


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
