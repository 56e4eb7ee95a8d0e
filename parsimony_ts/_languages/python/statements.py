"""A tree to its units. The queries run over one statement at a time."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace
from tree_sitter import Node

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages.python import fallback
from parsimony_ts._languages.python.marks import MisreadError, Span
from parsimony_ts._languages.python.queries import Classifier
from parsimony_ts._languages.python.units import is_docstring
from parsimony_ts._syntax import counters
from parsimony_ts._syntax.trees import children
from parsimony_ts._syntax.versions import END, Excerpt, Located, Unit, qualified

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_HIGHLIGHTED_WHOLE = ("string", "concatenated_string", "dotted_name", "not in", "is not")
# Indentation that the grammar measures differently from CPython: a backslash in it, a tab after a space, or
# more columns than fit in 16 bits.
_ODD_INDENTATION = re.compile(rb"\n(?:[ \t\f]*+\\\n|(?=[ \t\f]*+[^\s#])(?:[ \t\f]*? \t|[ \t\f]{8000}))")
_PASS = Excerpt(("Pass",), 0)


class Statements:
    """With `docstring`, a source may open with one."""

    def __init__(self, folder: Path, roles: Mapping[str, Sequence[str]]) -> None:
        self._classify = Classifier(folder).classify
        self._roles = {kind: role for role, kinds in roles.items() for kind in kinds}

    def excerpt(self, source: bytes, root: Node, *, docstring: bool) -> Excerpt:
        try:
            statements = children(_trusted(source, root))
            return self._excerpt_statements(source, statements, docstring=docstring, end=False)
        except (MisreadError, RecursionError):
            return _as_excerpt(_count_module(source, docstring))

    def locate(self, source: bytes, root: Node, *, docstring: bool) -> list[Located]:
        try:
            return self._locate_block(source, _trusted(source, root), "", docstring=docstring, end=False)
        except (MisreadError, RecursionError):
            return self._from_fallback(_count_module(source, docstring), "")

    def _excerpt_statements(
        self, source: bytes, statements: list[Node], *, docstring: bool, end: bool
    ) -> Excerpt:
        excerpts = [self._excerpt_statement(source, statement) for statement in statements]
        if docstring and excerpts and is_docstring(excerpts[0].units):
            del excerpts[0]
        return total([*excerpts, Excerpt((END,), 0)] if end and excerpts else excerpts)

    def _excerpt_statement(self, source: bytes, statement: Node) -> Excerpt:
        if statement.type == "pass_statement":  # It stands for the block of every line that opens one.
            return _PASS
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

    def _locate_block(
        self, source: bytes, block: Node, owner: str, *, docstring: bool, end: bool
    ) -> list[Located]:
        statements = [self._locate_statement(source, statement, owner) for statement in children(block)]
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
            marks, at, owner = self._classify(source, statement).in_order(), statement.start_byte, outer
            if statement.type in _DEFINITIONS:
                owner = qualified(outer, str(marks[0][1]).partition(" ")[2])
            for _, unit, shown in marks:
                if unit is None:
                    assert isinstance(shown, Node)
                    located += self._locate_block(source, shown, owner, **_block_form(statement))
                elif unit == END:  # An `elif` ends just where its last block does.
                    located.append(located[-1])
                else:
                    located.append(Located(unit, *_highlight(shown), at, owner, self._role(unit)))
        except MisreadError:
            return self._from_fallback(_count_statement(source, statement), outer)
        return located

    def _from_fallback(self, counted: fallback.Counted, outer: str) -> list[Located]:
        return [
            replace(place, owner=qualified(outer, place.owner), role=self._role(place.unit))
            for place in counted.located
        ]

    def _role(self, unit: Unit) -> str:
        return self._roles.get(unit.partition(" ")[0], "")


def total(excerpts: list[Excerpt]) -> Excerpt:
    if len(excerpts) == 1:
        return excerpts[0]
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


def _count_module(source: bytes, docstring: bool) -> fallback.Counted:
    # Only the members of a class are handed in indented, and they start with code.
    indented = re.match(rb"[ \t]+[^\s#\\]", source) is not None
    try:
        return fallback.count(source, 0, indented=indented, module=docstring)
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
