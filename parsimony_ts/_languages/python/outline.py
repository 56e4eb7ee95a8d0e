"""The valid pieces of a version, from scratch or from those of an earlier version."""

import re
from collections.abc import Sequence

from parsimony_ts._errors import RejectedError
from parsimony_ts._languages.python import host, validity
from parsimony_ts._languages.python.pieces import JOKE, Piece, cut, is_valid
from parsimony_ts._lru import Lru

# After a wrong cut, how many top-level statements to try as one piece before taking all that are left.
_MERGES = (1, 2, 4)
# A shorter piece may well have a twin elsewhere in its file.
_DISTINCTIVE = 12
_JOKE_IMPORT = re.compile(rb"(?m)^from +__future__ +import[\w\s,(]{0,500}barry_as_FLUFL")

# For a new piece, the piece of the earlier version that it is best taken as an edit of.
Origins = dict[Piece, Piece]


class Outliner:
    """Remembers the valid pieces, so one file at nearby commits is checked only where it differs."""

    def __init__(self, memory: int) -> None:
        self._valid: Lru[Piece, Piece] = Lru(memory)
        self._last_invalid: Piece | None = None  # A failed revision meets it again at once.

    def outline(self, text: bytes) -> list[Piece]:
        if JOKE in text:
            _check(text, 0)
            return [Piece(text)]
        statements: list[list[Piece]] = []
        for piece in cut(text) or [Piece(text)]:
            if not piece.indent:
                statements.append([])
            statements[-1].append(piece)
        pieces: list[Piece] = []
        index, rest_is_valid = 0, False
        while index < len(statements):
            valid, taken = self._all_valid(statements[index]), 1
            if not (valid or rest_is_valid):
                # All before is valid, so an error in the rest is the file's. Without one, a cut was wrong.
                lines = sum(piece.text.count(b"\n") for piece in pieces)
                _check(_merge(statements[index:]).text, lines)
                rest_is_valid = True
            for merged in _MERGES:
                if not valid:
                    valid, taken = self._all_valid([_merge(statements[index : index + merged])]), merged
            if not valid:
                return [*pieces, _merge(statements[index:])]
            pieces += valid
            index += taken
        return pieces

    def revise(self, earlier: Sequence[Piece], text: bytes) -> tuple[list[Piece], Origins]:
        """Cut again only around the pieces that changed."""
        pieces: list[Piece] = []
        origins: Origins = {}
        index = start = 0
        while True:
            kept = index
            while index < len(earlier) and text.startswith(known := earlier[index].text, start):
                start += len(known)
                index += 1
            pieces += earlier[kept:index]
            if index == len(earlier) and start == len(text):
                return pieces, origins
            # One unchanged piece on each side joins in, so that the two outer cuts are known to be sound.
            stop, end = _next_unchanged(earlier, index, text, start)
            old = [*pieces[-1:], *earlier[index:stop]]
            window = text[start - (len(pieces.pop().text) if pieces else 0) : end]
            new = cut(window, old[0].indent, earlier[stop].indent if stop < len(earlier) else b"")
            if not new or JOKE in window or not (valid := self._all_valid(new)):
                pieces = self.outline(text)
                return pieces, _origins(earlier, pieces)
            pieces += valid
            origins |= _origins(old, valid)
            index, start = stop, end

    def _known(self, piece: Piece) -> Piece | None:
        """The piece, as the object that other versions already share, if it is valid."""
        if known := self._valid.get(piece):
            return known
        if piece != self._last_invalid and is_valid(piece):
            self._valid.put(piece, piece, len(piece.text))
            return piece
        self._last_invalid = piece
        return None

    def _all_valid(self, pieces: list[Piece]) -> list[Piece] | None:
        valid = []
        for piece in pieces:
            if not (known := self._known(piece)):
                return None
            valid.append(known)
        return valid


def _next_unchanged(earlier: Sequence[Piece], changed: int, text: bytes, start: int) -> tuple[int, int]:
    """The index and the offset just past some later piece that `text` still has, or else the ends of both."""
    step = 1
    while changed + step < len(earlier):
        known = earlier[changed + step].text
        if len(known) >= _DISTINCTIVE and (at := text.find(known, start)) >= 0:
            return changed + step + 1, at + len(known)
        step += 1 + step // 4
    return len(earlier), len(text)


def _origins(earlier: Sequence[Piece], pieces: Sequence[Piece]) -> Origins:
    old, new = set(earlier), set(pieces)
    replaced = {_heading(piece): piece for piece in earlier if piece not in new}
    origins = {}
    for piece in pieces if replaced else ():
        if piece not in old:
            origin = replaced.get(_heading(piece)) or next(iter(replaced.values()))
            # Editing most of a tree away costs more than parsing what is left.
            if len(origin.text) <= 2 * len(piece.text) + 100:
                origins[piece] = origin
    return origins


def _heading(piece: Piece) -> bytes:
    return piece.text[:200].partition(b":")[0]


def _merge(statements: list[list[Piece]]) -> Piece:
    return Piece(b"".join(piece.text for statement in statements for piece in statement))


def _check(text: bytes, lines_before: int) -> None:
    """The padding keeps line numbers true, those inside the parser's messages too."""
    if host.IS_OLDER and _JOKE_IMPORT.search(text) and (b"<>" in text or b"!=" in text):
        raise RejectedError("unsupported", 1, "only Python 3.14 can read this use of barry_as_FLUFL")
    validity.check(b"\n" * lines_before + text)
