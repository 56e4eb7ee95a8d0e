"""Cutting a file into pieces that parse on their own: top-level definitions, and the methods of classes.

The cuts are guesses from a quick look at the starts of lines, and every piece is then checked. A wrong
guess, such as a cut inside a string, leaves a piece that does not parse. If all of them do, the file
parses, and to the same statements.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages.python import validity
from parsimony_ts._languages.python.subset import in_subset

# No piece starts with what could be a docstring, a future import, or the rest of the statement before it.
_LINE = re.compile(
    rb"""\n(?:[ \t]++(?=def[ ]|@|class[ ]|async[ ]def[ ])
          |(?=[A-Za-z_@])(?!(?:else|elif|except|finally)\b|from\b.*(?:__future__|[\\\x80-\xff])|\w{1,2}["']))""",
    re.VERBOSE,
)
_DEFINITION = (b"def ", b"class ", b"@", b"async def ")
# Lines that would let a member leave the `try` that it is checked in.
_UNSAFE_IN_MEMBER = re.compile(rb"\n(?:except|finally)")
# Of top-level statements that are no definitions. Memory follows the largest piece.
_LONGEST_RUN = 1 << 16
_BACKSLASH, _AT = b"\\@"

# This future import swaps `!=` for `<>` in the rest of its file.
JOKE = b"barry_as_FLUFL"
# Stands for the members in the piece that opens a class.
STAND_IN = b"pass\n"


class Piece(Struct, frozen=True, gc=False, cache_hash=True):
    """Whole lines. A member of a class has an `indent`; the piece before the first member `opens` it."""

    text: bytes
    indent: bytes = b""
    opens: bytes = b""

    @property
    def code(self) -> bytes:
        return self.text + self.opens + STAND_IN if self.opens else self.text


def is_valid(piece: Piece) -> bool:
    # Members are checked one block deep. A line that is indented less means that they may lie deeper.
    if piece.opens and re.search(rb"[\n\f](?![ \t]{%d})[ \t]+[^\s#]" % len(piece.opens), piece.text):
        return False
    if in_subset(piece.code, piece.indent):
        return True
    with suppress(RejectedError):
        if code := _on_its_own(piece):
            validity.check(code)
            return True
    return False


def _on_its_own(piece: Piece) -> bytes | None:
    """A member is checked as the body of a `try`, which is an error if any line falls out of that body."""
    code = piece.code
    if not piece.indent:
        return code
    if code.endswith(b"\\\n") or _UNSAFE_IN_MEMBER.search(code.replace(b"\f", b"\n")):
        return None
    return b"try:\n%bfinally:pass\n" % code


def cut(text: bytes, inside: bytes = b"", following: bytes = b"") -> list[Piece] | None:
    """Pieces of `text`, whose first line is indented by `inside`, and the next piece by `following`.

    None if the members' indentation does not fit those two.
    """
    cuts = _cuts(text, inside)
    if cuts[:1] != [(0, inside)]:
        return None
    pieces = []
    for (start, indent), (end, next_indent) in zip(cuts, [*cuts[1:], (len(text), following)], strict=True):
        if indent and next_indent and indent != next_indent:
            return None
        pieces.append(Piece(text[start:end], indent, b"" if indent else next_indent))
    return pieces


def _cuts(text: bytes, inside: bytes) -> list[tuple[int, bytes]]:
    """Where pieces start, and their indentation."""
    cuts = [(0, inside)]
    in_class = in_definition = bool(inside)
    members, decorated = inside, False
    for at, indent in _statement_starts(text):
        word = at + len(indent)
        if not indent:
            definition = text.startswith(_DEFINITION, word)
            starts_piece = definition or in_definition or at - cuts[-1][0] > _LONGEST_RUN
            in_definition, in_class, members = definition, text.startswith(b"class ", word), b""
        elif in_class and (not members or len(indent) < len(members)):
            while cuts and cuts[-1][1]:  # Those were nested deeper than the class's own members.
                cuts.pop()
            members, starts_piece = indent, True
        elif in_class and indent == members:
            starts_piece = True
        else:
            continue
        if starts_piece and at and not decorated:
            cuts.append((at, indent))
        decorated = text[word] == _AT
    return cuts


def _statement_starts(text: bytes) -> Iterator[tuple[int, bytes]]:
    """The offset and indentation of each line that looks like a top-level statement or a definition."""
    seen = doubles = singles = 0
    for line in _LINE.finditer(b"\n" + text):
        at = line.start()
        doubles += text.count(b'"""', seen, at)
        singles += text.count(b"'''", seen, at)
        seen = at
        in_string, continued = (doubles | singles) & 1, at > 1 and text[at - 2] == _BACKSLASH
        if not in_string and not continued:
            yield at, line[0][1:]
