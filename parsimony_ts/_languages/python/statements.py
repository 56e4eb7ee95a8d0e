"""A tree to its units. Each statement is queried once, and remembered by its text."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, zip_longest
from pathlib import Path

from msgspec.structs import replace
from tree_sitter import Node

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages.python import fallback
from parsimony_ts._languages.python.marks import MisreadError, Span
from parsimony_ts._languages.python.queries import Classifier, blocks_of
from parsimony_ts._languages.python.splices import Siblings
from parsimony_ts._languages.python.units import identifier, is_docstring
from parsimony_ts._lru import Lru
from parsimony_ts._syntax import counters
from parsimony_ts._syntax.trees import children
from parsimony_ts._syntax.versions import END, Excerpt, Located, Unit, qualified

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_HIGHLIGHTED_WHOLE = ("string", "concatenated_string", "dotted_name", "not in", "is not")
# Indentation that the grammar measures differently from CPython: a backslash in it, a tab after a space, or
# more columns than fit in 16 bits.
_ODD_INDENTATION = re.compile(rb"\n(?:[ \t\f]*+\\\n|(?=[ \t\f]*+[^\s#])(?:[ \t\f]*? \t|[ \t\f]{8000}))")
# A larger statement is put together again from those inside it, so nesting cannot multiply memory.
_MAX_REMEMBERED = 4096
_UNIT_BYTES = 40
_PLACED_BYTES = 200

# A unit, its span from the start of its statement, and its role.
_Placed = tuple[Unit, int, int, str]


class Statements:
    def __init__(self, folder: Path, roles: Mapping[str, Sequence[str]], memory: int) -> None:
        # A statement that is placed has most often just been counted.
        self._classify = lru_cache(256)(Classifier(folder).classify)
        self._roles = {kind: role for role, kinds in roles.items() for kind in kinds}
        self._placed: Lru[tuple[int, bytes], list[list[_Placed]]] = Lru(memory // 2)
        self._statements: Lru[tuple[int, bytes], Excerpt] = Lru(memory)

    def excerpt(self, source: bytes, root: Node) -> Excerpt:
        try:
            return self._excerpt_statements(
                source, children(_trusted(source, root)), docstring=True, end=False
            )
        except (MisreadError, RecursionError):
            return _as_excerpt(_count_module(source))

    def locate(self, source: bytes, root: Node) -> list[Located]:
        try:
            statements = children(_trusted(source, root))
            return self._locate_statements(source, statements, root, "", docstring=True, end=False)
        except (MisreadError, RecursionError):
            return self._from_fallback(_count_module(source), "")

    def excerpt_run(self, source: bytes, run: Siblings) -> Excerpt | None:
        """Part of a tree that `is_sound`. None if only the whole can be counted."""
        docstring = run.first and run.block.parent is not None and run.block.parent.type in _DEFINITIONS
        try:
            return self._excerpt_statements(source, run.statements, docstring=docstring, end=run.last)
        except (MisreadError, RecursionError):
            return None

    def locate_run(self, source: bytes, run: Siblings) -> list[Located] | None:
        """As `excerpt_run`, with places."""
        owner, node = "", run.block.parent
        docstring = run.first and node is not None and node.type in _DEFINITIONS
        while node:
            if node.type in _DEFINITIONS and (name := node.child_by_field_name("name")):
                owner = qualified(identifier(source[name.start_byte : name.end_byte]), owner)
            node = node.parent
        try:
            return self._locate_statements(
                source, run.statements, run.block, owner, docstring=docstring, end=run.last
            )
        except (MisreadError, RecursionError):
            return None

    def _excerpt_statements(
        self, source: bytes, statements: list[Node], *, docstring: bool, end: bool
    ) -> Excerpt:
        excerpts = [self._excerpt_statement(source, statement) for statement in statements]
        if docstring and excerpts and is_docstring(excerpts[0].units):
            del excerpts[0]
        return total([*excerpts, Excerpt((END,), 0)] if end and excerpts else excerpts)

    def _excerpt_statement(self, source: bytes, statement: Node) -> Excerpt:
        start, end = statement.byte_range
        if end - start > _MAX_REMEMBERED:
            return self._query_statement(source, statement)
        key = (statement.kind_id, source[start:end])
        excerpt = self._statements.get(key)
        if excerpt is None:
            excerpt = self._query_statement(source, statement)
            self._statements.put(key, excerpt, end - start + _UNIT_BYTES * len(excerpt.units))
        return excerpt

    def _query_statement(self, source: bytes, statement: Node) -> Excerpt:
        counters["queried_statements"] += 1
        try:
            marks = self._classify(source, statement)
            units: list[Unit] = []
            decisions, fell_back = marks.decisions, False
            for _, unit, block in marks.in_order():
                if unit is not None:
                    units.append(unit)
                    continue
                assert isinstance(block, Node)
                inner = self._excerpt_statements(source, children(block), **_block_form(statement))
                units += inner.units
                decisions += inner.decisions
                fell_back |= inner.fallback
        except MisreadError:
            return _as_excerpt(_count_statement(source, statement))
        return Excerpt(tuple(units), decisions, fell_back)

    def _locate_statements(
        self, source: bytes, nodes: list[Node], block: Node, owner: str, *, docstring: bool, end: bool
    ) -> list[Located]:
        statements = [self._locate_statement(source, statement, owner) for statement in nodes]
        if docstring and statements and is_docstring(tuple(place.unit for place in statements[0][:2])):
            del statements[0]
        located = [*chain.from_iterable(statements)]
        if end and statements:
            last = max(place.end for place in statements[-1])
            located.append(Located(END, last, last, block.start_byte - 1, owner))
        return located

    def _locate_statement(self, source: bytes, statement: Node, outer: str) -> list[Located]:
        located: list[Located] = []
        try:
            stretches, at, owner = self._own_units(source, statement), statement.start_byte, outer
            if statement.type in _DEFINITIONS:
                owner = qualified(outer, stretches[0][0][0].partition(" ")[2])
            for own, block in zip_longest(stretches, blocks_of(statement)):
                for unit, start, end, role in own:
                    # An `elif` ends just where its last block does.
                    located.append(
                        located[-1] if unit == END else Located(unit, at + start, at + end, at, owner, role)
                    )
                if block:
                    located += self._locate_statements(
                        source, children(block), block, owner, **_block_form(statement)
                    )
        except MisreadError:
            return self._from_fallback(_count_statement(source, statement), outer)
        return located

    def _own_units(self, source: bytes, statement: Node) -> list[list[_Placed]]:
        """Those before, between and after its blocks."""
        at, end = statement.byte_range
        key = (statement.kind_id, source[at:end])
        stretches = self._placed.get(key)
        if stretches is None:
            stretches, marks = [[]], self._classify(source, statement).in_order()
            for _, unit, shown in marks:
                if unit is None:
                    stretches.append([])
                else:
                    low, high = _highlight(shown)
                    stretches[-1].append((unit, low - at, high - at, self._role(unit)))
            self._placed.put(key, stretches, end - at + _PLACED_BYTES * len(marks))
        return stretches

    def _from_fallback(self, counted: fallback.Counted, outer: str) -> list[Located]:
        return [
            replace(place, owner=qualified(outer, place.owner), role=self._role(place.unit))
            for place in counted.located
        ]

    def _role(self, unit: Unit) -> str:
        return self._roles.get(unit.partition(" ")[0], "")


def total(excerpts: list[Excerpt]) -> Excerpt:
    units: list[Unit] = []
    decisions, fell_back = 0, False
    for excerpt in excerpts:
        units += excerpt.units
        decisions += excerpt.decisions
        fell_back |= excerpt.fallback
    return Excerpt(tuple(units), decisions, fell_back)


def _block_form(statement: Node) -> dict[str, bool]:
    return {"docstring": statement.type in _DEFINITIONS, "end": statement.type != "match_statement"}


def is_sound(source: bytes, root: Node) -> bool:
    """Whether the tree has the statements and blocks that CPython would find."""
    if root.has_error:
        return False
    if b"\t" in source or (b"\\" in source and b"\\\n" in source) or len(source) > 8000:
        for found in _ODD_INDENTATION.finditer(b"\n" + source):
            node = root.descendant_for_byte_range(found.start(), found.start() + 1)
            if node is None or node.type not in ("string", "string_content", "escape_sequence"):
                return False
    return True


def _trusted(source: bytes, root: Node) -> Node:
    if not is_sound(source, root):
        raise MisreadError
    return root


def _highlight(shown: Node | Span) -> Span:
    """What stands for a unit: all of a name or literal, else its own keyword or bracket."""
    if not isinstance(shown, Node):
        return shown
    if shown.type == "call":
        shown = shown.children[-1]
    if shown.type not in _HIGHLIGHTED_WHOLE:
        for child in shown.children:
            if not child.is_named:
                return child.byte_range
    return shown.byte_range


def _count_module(source: bytes) -> fallback.Counted:
    # Only the members of a class are handed in indented, and they start with code.
    indented = re.match(rb"[ \t]+[^\s#\\]", source) is not None
    try:
        return fallback.count(source, 0, indented=indented, module=True)
    except SyntaxError as error:
        raise RejectedError("unsupported", 1, f"Python's parsers disagree: {error.msg}") from None


def _count_statement(source: bytes, statement: Node) -> fallback.Counted:
    """Count one statement on its own, or raise `MisreadError` for the statement around it to do so."""
    start, end = statement.byte_range
    if statement.type == "case_clause":
        raise MisreadError
    indented = False
    if source.find(b"\n", start, end) >= 0:
        line = source.rfind(b"\n", 0, start) + 1
        indented = source[line:start].rpartition(b"\f")[2].isspace()
        start = line if indented else start
    try:
        return fallback.count(source[start:end] + b"\n", start, indented=indented, module=False)
    except SyntaxError:
        raise MisreadError from None


def _as_excerpt(counted: fallback.Counted) -> Excerpt:
    return Excerpt(tuple(place.unit for place in counted.located), counted.decisions, fallback=True)
