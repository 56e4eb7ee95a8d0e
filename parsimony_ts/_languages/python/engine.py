"""Python's engine. It keeps a tree for each piece of a file, and has CPython check every new piece."""

import io
import tokenize
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Query

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages.python import grammar, splices
from parsimony_ts._languages.python.outline import Origins, Outliner
from parsimony_ts._languages.python.pieces import Piece
from parsimony_ts._languages.python.statements import Statements, is_sound, total
from parsimony_ts._languages.python.units import mentions
from parsimony_ts._lru import Lru
from parsimony_ts._syntax import counters
from parsimony_ts._syntax.grammars import Grammar
from parsimony_ts._syntax.tags import TOP, Tag, TagIndex, find_tags
from parsimony_ts._syntax.trees import TREE_BYTES_PER_BYTE, Parsed
from parsimony_ts._syntax.versions import END, Excerpt, Located, Range, Unit, Version, line_at, qualified

# Estimates for the memory bound.
_OBJECT_BYTES = 1000
_UNIT_BYTES = 24
_LOCATED_BYTES = 220


class _Closing(NamedTuple):
    """What follows the members of a class: its `end`, decorators and type parameters."""

    opening: Piece


class PythonEngine:
    """Each piece has a tree of its own, parsed when its units are first needed. Not thread-safe."""

    weight = 2

    def __init__(self, described: Grammar, folder: Path, memory: int) -> None:
        share = memory // 16
        self.checks = described.roles["check"]
        self._outliner = Outliner(3 * share)
        self._trees: Lru[Piece, Parsed] = Lru(5 * share)
        # Most edited trees are never wanted again, and must not push out those of the bases.
        self._edited_trees: Lru[Piece, Parsed] = Lru(share)
        self._statements = Statements(folder, described.roles, 2 * share)
        self._excerpts: Lru[Piece, Excerpt] = Lru(share)
        # An edit's splice is wanted twice in quick succession: to check it, and to count it.
        self._splice = lru_cache(8)(self._find_splice)
        self._located: Lru[Piece, list[Located]] = Lru(share)
        self._tags: Lru[Piece, TagIndex] = Lru(share)
        self._review = cache(lambda: Query(grammar.LANGUAGE, (folder / described.review).read_text("utf-8")))

    def parse(self, source: bytes, earlier: Version | None = None) -> Version:
        if isinstance(earlier, PythonVersion):
            return PythonVersion(
                self, *self._outliner.revise(earlier.pieces, _text(source), self._is_spliced)
            )
        return PythonVersion(self, self._outliner.outline(_text(source)), {})

    def contrast(self, old: Piece, new: Piece) -> tuple[Excerpt, Excerpt] | None:
        """The units of just the statements that differ, if the edit can be narrowed to them."""
        runs = self._runs(old, new)
        after = runs and self._statements.excerpt_run(new.text, runs[1])
        before = runs and after and self._statements.excerpt_run(old.text, runs[0])
        return (before, after) if before and after else None

    def locate_contrast(self, old: Piece, new: Piece) -> tuple[list[Located], list[Located]] | None:
        if not (runs := self._runs(old, new)):
            return None
        before, after = map(self._statements.locate_run, (old.text, new.text), runs)
        return None if before is None or after is None else (before, after)

    def _runs(self, old: Piece, new: Piece) -> tuple[splices.Siblings, splices.Siblings] | None:
        splice = self._splice(old, new)
        if splice is None:
            return None
        root = self._parsed(new, old).tree.root_node
        run = splices.inserted(splice, root) if is_sound(new.text, root) else None
        return (splice.replaced, run) if run else None

    def excerpt(self, piece: Piece, origin: Piece | None) -> Excerpt:
        excerpt = self._excerpts.get(piece)
        if excerpt is None:
            excerpt = self._statements.excerpt(piece.code, self._parsed(piece, origin).tree.root_node)
            self._excerpts.put(piece, excerpt, len(piece.text) + _UNIT_BYTES * len(excerpt.units))
        return excerpt

    def locate(self, piece: Piece) -> list[Located]:
        located = self._located.get(piece)
        if located is None:
            located = self._statements.locate(piece.code, self._parsed(piece, None).tree.root_node)
            self._located.put(piece, located, len(piece.text) + _LOCATED_BYTES * len(located))
        return located

    def class_name(self, opening: Piece) -> str:
        return next(place.owner for place in reversed(self.locate(opening)) if place.unit == "Pass")

    def tags(self, piece: Piece) -> TagIndex:
        """None come from a tree that cannot be trusted."""
        index = self._tags.get(piece)
        if index is None:
            code, root = piece.code, self._parsed(piece, None).tree.root_node
            index = TagIndex(
                find_tags(self._review(), root, code, 0, len(code)) if is_sound(code, root) else ()
            )
            self._tags.put(piece, index, len(piece.text) + _LOCATED_BYTES * len(index.tags))
        return index

    def _is_spliced(self, old: Piece, new: Piece) -> bool:
        splice = self._splice(old, new)
        return splice is not None and splices.is_shallow(splice.fragment, new)

    def _find_splice(self, old: Piece, new: Piece) -> splices.Splice | None:
        if old.opens or new.opens or old.indent != new.indent:
            return None
        root = self._parsed(old, None).tree.root_node
        splice = splices.narrow(old.text, root, new.text) if is_sound(old.text, root) else None
        return splice if splice and self._outliner.known(splice.fragment) else None

    def _tree(self, piece: Piece) -> Parsed | None:
        return self._trees.get(piece) or self._edited_trees.get(piece)

    def _parsed(self, piece: Piece, origin: Piece | None) -> Parsed:
        parsed = self._tree(piece)
        if parsed is None:
            earlier = self._tree(origin) if origin else None
            parsed = grammar.parse(piece.code, earlier)
            trees = self._edited_trees if earlier else self._trees
            trees.put(piece, parsed, TREE_BYTES_PER_BYTE * len(piece.text) + _OBJECT_BYTES)
        return parsed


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
                    excerpt = excerpt._replace(units=excerpt.units[:split])
                else:
                    excerpt = Excerpt(
                        excerpt.units[split + 1 :], 0
                    )  # The opening part has all the decisions.
            excerpts.append(excerpt)
        return self._noting_fallback(total(excerpts))

    def contrast(self, parts: Range, later: Version, later_parts: Range) -> tuple[Excerpt, Excerpt]:
        assert isinstance(later, PythonVersion)
        match self.parts[slice(*parts)], later.parts[slice(*later_parts)]:
            case [Piece() as old], [Piece() as new] if narrowed := self._engine.contrast(old, new):
                left, right = self._noting_fallback(narrowed[0]), later._noting_fallback(narrowed[1])
            case _:
                left, right = self.excerpt(*parts), later.excerpt(*later_parts)
        return self._with_mentions(left), self._with_mentions(right)

    def locate(self, start: int, stop: int) -> list[Located]:
        return [place for index in range(start, stop) for place in self._locate(index)]

    def locate_contrast(
        self, parts: Range, later: Version, later_parts: Range
    ) -> tuple[list[Located], list[Located]]:
        assert isinstance(later, PythonVersion)
        match self.parts[slice(*parts)], later.parts[slice(*later_parts)]:
            case [Piece() as old], [Piece() as new] if narrowed := self._engine.locate_contrast(old, new):
                return self._shifted(narrowed[0], parts[0]), later._shifted(narrowed[1], later_parts[0])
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
                for tag in self._engine.tags(piece).reaching(first, stop)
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

    def _with_mentions(self, excerpt: Excerpt) -> Excerpt:
        return Excerpt(*excerpt[:3], [*mentions(excerpt.units, self._engine.checks)])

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
