"""A piece as logical lines, in the order of their units.

Apart from the ends of blocks, a line's units follow from its own text. So each distinct line is counted only
once.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from parsimony_ts._languages.python.pieces import JOKE, Piece
from parsimony_ts._languages.python.tokens import tokens
from parsimony_ts._languages.python.units import identifier
from parsimony_ts._syntax.versions import END, Excerpt, Located, Unit, qualified

STRING = b"|".join(
    rb"QQQ(?:[^Q\\]++|\\.|Q(?!QQ))*+QQQ|Q(?!QQ)(?:[^Q\\\n]++|\\.)*+Q".replace(b"Q", quote)
    for quote in (b"'", b'"')
)
_MOST_BRACKETS = 8
_BRACKETS = reduce(
    lambda inner, _: rb"""[(\[{](?:[^][(){}'"#]++|%b|%b|#[^\n]*+)*+[])}]""" % (inner, STRING),
    range(_MOST_BRACKETS),
    b"(?!)",
)
# Blank lines, and then a line's indentation and code, or else all that is left.
_LINE = re.compile(
    rb"""(?:[ \t]*+(?:#[^\n]*+)?\n)*+"""
    rb"""(?:([ \t]*+)((?:[^][(){}'"#\\\n]++|%b|%b|\\\n(?=[ \t]*+[^\s#]))++)(?:#[^\n]*+)?\n|(.*))"""
    % (_BRACKETS, STRING),
    re.DOTALL,
)
_PLAIN_STRING = re.compile(rb"[rRuU]?(?:%b)" % STRING, re.DOTALL)
_FORMATTED = re.compile(rb"""(?i)['"](?:(?<=[ft].)|(?<=[ft]r.))""")
# The last two choices are no keyword of `_FORMS`, and so make the piece odd.
_KEYWORD = re.compile(
    rb"""(?:async\s+)?(?:(def|class)\s+([\w\x80-\xff]+)
           |(if|elif|else|for|while|try|except(?![\s\\]*\*)|finally|with|match|case)(?![\w\x80-\xff]))
         |(@|\(|[rRuU]?['"]|[\f\\]|(?=(?:async|def|class|except)\b).)""",
    re.VERBOSE,
)
_SIMPLE, _DOCSTRING, _DOUBTFUL = b"", b"docstring", b"perhaps a docstring"
_LINE_BYTES, _BYTES_PER_BYTE = 500, 12


class _Form(NamedTuple):
    """What makes a line parse alone, and which of the units and decisions then are its own."""

    before: bytes = b""
    after: bytes = b"\n pass\n"
    own: slice = slice(-2)
    other_decisions: int = 0
    continues: bool = False


_FORMS = {
    **dict.fromkeys([_SIMPLE, _DOCSTRING, _DOUBTFUL], _Form(after=b"\n", own=slice(None))),
    **dict.fromkeys([b"if", b"for", b"while", b"with", b"def", b"class"], _Form()),
    b"@": _Form(after=b"\nclass _:pass\n", own=slice(3, None)),
    b"elif": _Form(b"if 0:pass\n", own=slice(4, -3), other_decisions=1, continues=True),
    b"else": _Form(b"if 0:pass\n", own=slice(0), other_decisions=1, continues=True),
    b"try": _Form(after=b"\n pass\nfinally:pass\n", own=slice(1)),
    b"except": _Form(b"try:pass\n", own=slice(3, -2), continues=True),
    b"finally": _Form(b"try:pass\n", own=slice(0), continues=True),
    b"match": _Form(after=b"\n case _:pass\n", own=slice(-4)),
    b"case": _Form(b"match 0:\n ", b"\n  pass\n", own=slice(2, -2)),
}


@dataclass(slots=True, eq=False)
class Line:
    """Some of the units of `code`. A definition's `tail` has those that come after its body."""

    code: bytes
    form: _Form = _FORMS[_SIMPLE]
    keyword: bytes = _SIMPLE
    name: str = ""
    tail: "Line | None" = None
    opens: bool = False
    excerpt: Excerpt | None = None
    located: list[Located] | None = None

    @property
    def is_simple(self) -> bool:
        return self.form is _FORMS[_SIMPLE]

    def own(self, units: Sequence[Unit]) -> slice:
        """Its share of the units of `code`."""
        if self.form is TAIL:
            return slice(units.index("Pass") + 2, None)
        return slice(units.index("Pass")) if self.name else self.form.own


BLOCK_END = Line(b"", keyword=b"end", excerpt=Excerpt((END,), 0))
TAIL = _Form()

# A line, the offsets of its text and of its statement, and the function around it. An end has the last
# line before it.
Place = tuple[Line, int, int, str]


class Layout(NamedTuple):
    """`order` holds the lines that have units, and the ends of blocks. Each has one of the `places`."""

    order: list[Line]
    places: list[Place]


@dataclass(slots=True)
class _Block:
    """An open block. `after` is what follows the last block of its statement."""

    keyword: bytes
    outer_indent: bytes
    outer_owner: str
    statement: int
    after: list[Place]
    lines_before: int
    start: int = 0


class _OddError(Exception):
    """The piece is written in a way that is too rare to be read line by line."""


class Lines:
    """Remembers lines by their text. When they fill `memory`, it forgets them all."""

    def __init__(self, memory: int) -> None:
        self._known: dict[bytes, Line] = {}
        self._memory = self._room = memory

    def layout(self, piece: Piece) -> Layout | None:
        """Of a valid piece. None if it is odd."""
        with suppress(_OddError, SyntaxError):
            return None if JOKE in piece.text else _arranged(list(self._rows(piece.code)), piece.indent)
        return None

    def _rows(self, code: bytes) -> Iterator[tuple[bytes, Line, int]]:
        known = self._known
        for found in _LINE.finditer(code):
            indent, text, rest = found.groups()
            if text:
                yield indent, known.get(text) or self._add(text), found.end(1)
            elif rest:
                raise _OddError

    def _add(self, text: bytes) -> Line:
        line = _line(text.rstrip(b" \t"))
        if self._room < 0:
            self._known.clear()
            self._room = self._memory
        self._room -= _LINE_BYTES + _BYTES_PER_BYTE * len(text)
        self._known[text] = line
        return line


def _arranged(rows: list[tuple[bytes, Line, int]], indent: bytes) -> Layout:
    """Put the lines in the order of `ast`."""
    order: list[Line] = []
    places: list[Place] = []
    blocks: list[_Block] = []
    decorators: list[Place] = []
    owner, last = "", (BLOCK_END, 0)
    ordinary, opened, may_document = False, False, True
    for at, line, offset in [*rows, (indent, BLOCK_END, 0)]:
        keyword = line.keyword
        if ordinary and at == indent and not keyword:
            order.append(line)
            places.append((line, offset, offset, owner))
            last = line, offset
            continue
        if opened:
            if not at.startswith(indent):  # Tabs and spaces are mixed.
                raise _OddError
            indent, blocks[-1].start = at, offset - 1
        continued = None
        while at != indent:
            if not blocks:
                raise _OddError
            block = blocks.pop()
            if len(order) > block.lines_before and block.keyword != b"match":
                order.append(BLOCK_END)
                places.append((*last, block.start, owner))
            indent, owner = block.outer_indent, block.outer_owner
            if at == indent and line.form.continues:
                continued = block
            else:
                for place in block.after:
                    order.append(place[0])
                    places.append(places[-1] if place[0] is BLOCK_END else place)
        # A `case` with its body on the same line was taken for a simple statement.
        misread = blocks and blocks[-1].keyword == b"match" and keyword != b"case"
        if misread or (may_document and keyword == _DOUBTFUL):
            raise _OddError
        statement = continued.statement if continued else decorators[0][1] if decorators else offset
        outer, after = owner, continued.after if continued else []
        if line.name:
            owner = qualified(owner, line.name)
            following = [place[:2] for place in decorators] + ([(line.tail, offset)] if line.tail else [])
            after, decorators = [(*each, statement, owner) for each in following], []
        if keyword == b"@":
            decorators.append((line, offset, offset, owner))
        elif line is not BLOCK_END and not (may_document and keyword == _DOCSTRING):
            order.append(line)
            places.append((line, offset, statement, owner))
            last = line, offset
        if line.opens:
            if keyword == b"elif":  # It is an `if` in a block that ends with the whole statement.
                after.append((BLOCK_END, 0, 0, ""))
            blocks.append(_Block(keyword, indent, outer, statement, after, len(order)))
        ordinary, opened, may_document = not (line.opens or decorators), line.opens, bool(line.name)
    return Layout(order, places)


def _line(text: bytes) -> Line:
    # The search for lines takes an f-string to end at the next quote of its kind. It may nest one.
    if b"{" in text and _FORMATTED.search(text):
        for token in tokens(text):
            if token.formatted and not _PLAIN_STRING.fullmatch(
                text, token.start + len(token.text), token.end
            ):
                raise _OddError
    opens, keyword, name = text.endswith(b":"), _SIMPLE, ""
    if found := _KEYWORD.match(text):
        keyword = found[1] or found[3] or found[4]
        if found[2]:
            name = identifier(found[2])
        elif keyword in (b"match", b"case") and not opens:
            keyword = _SIMPLE
        elif keyword[-1] in b"('\"":
            keyword = _DOCSTRING if _PLAIN_STRING.fullmatch(text) else _DOUBTFUL
    form = _FORMS.get(keyword)
    if form is None or opens == (keyword in (_SIMPLE, _DOCSTRING, _DOUBTFUL, b"@")):
        raise _OddError
    code = b"".join((form.before, text, form.after))
    tail = Line(code, TAIL) if name and (b"->" in text or b"[" in text.partition(b"(")[0]) else None
    return Line(code, form, keyword, name, tail, opens)
