"""The valid pieces of a version, from scratch or from those of an earlier version."""

import re
from collections.abc import Sequence

from parsimony_ts._syntax.lru import Lru
from parsimony_ts._syntax.python import host, validity
from parsimony_ts._syntax.python.pieces import Piece, cut, is_valid
from parsimony_ts._syntax.versions import RejectedError

# After a wrong cut, how many top-level statements to try as one piece before taking all that are left.
_MERGES = (1, 2, 4)
_JOKE_IMPORT = re.compile(rb"(?m)^from +__future__ +import[\w\s,(]{0,500}barry_as_FLUFL")


class Outliner:
    """Remembers the valid pieces, so one file at nearby commits is checked only where it differs."""

    def __init__(self, memory: int) -> None:
        self._valid: Lru[Piece, Piece] = Lru(memory)
        self._last_invalid: Piece | None = None  # A failed revision meets it again at once.

    def outline(self, text: bytes) -> list[Piece]:
        if _changes_grammar(text):
            _check(text, 0)
            return [Piece(text)]
        statements: list[list[Piece]] = []
        for piece in cut(text) or [Piece(text)]:
            if piece.indent:
                statements[-1].append(piece)
            else:
                statements.append([piece])
        pieces: list[Piece] = []
        index, rest_is_valid = 0, False
        while index < len(statements):
            valid, taken = self._all_valid(statements[index]), 1
            if valid is None and not rest_is_valid:
                # All before is valid, so an error in the rest is the file's. Without one, a cut was wrong.
                lines = sum(piece.text.count(b"\n") for piece in pieces)
                _check(_merge(statements[index:]).text, lines)
                rest_is_valid = True
            for merged in _MERGES:
                if valid is None:
                    valid, taken = self._all_valid([_merge(statements[index : index + merged])]), merged
            if valid is None:
                return [*pieces, _merge(statements[index:])]
            pieces += valid
            index += taken
        return pieces

    def revise(self, earlier: Sequence[Piece], text: bytes) -> list[Piece]:
        """Cut again only between the first and the last piece that changed."""
        first, start = 0, 0
        while first < len(earlier) and text.startswith(earlier[first].text, start):
            start += len(earlier[first].text)
            first += 1
        stop, end = len(earlier), len(text)
        while stop > first and text.endswith(earlier[stop - 1].text, start, end):
            stop -= 1
            end -= len(earlier[stop].text)
        # One unchanged piece on each side joins in, so that the two outer cuts are known to be sound.
        if first:
            first -= 1
            start -= len(earlier[first].text)
        if stop < len(earlier):
            end += len(earlier[stop].text)
            stop += 1
        following = earlier[stop].indent if stop < len(earlier) else b""
        pieces = cut(text[start:end], earlier[first].indent, following)
        valid = self._all_valid(pieces) if pieces and not _changes_grammar(text) else None
        return self.outline(text) if valid is None else [*earlier[:first], *valid, *earlier[stop:]]

    def _all_valid(self, pieces: list[Piece]) -> list[Piece] | None:
        """The pieces, as the objects that other versions already share, if each is valid."""
        shared = []
        for piece in pieces:
            known = self._valid.get(piece)
            if known is None:
                if piece == self._last_invalid or not is_valid(piece):
                    self._last_invalid = piece
                    return None
                self._valid.put(piece, piece, len(piece.text))
            shared.append(known or piece)
        return shared


def _merge(statements: list[list[Piece]]) -> Piece:
    return Piece(b"".join(piece.text for statement in statements for piece in statement))


def _check(text: bytes, lines_before: int) -> None:
    """The padding keeps line numbers true, those inside the parser's messages too."""
    if host.IS_OLDER and _JOKE_IMPORT.search(text) and (b"<>" in text or b"!=" in text):
        raise RejectedError("unsupported", 1, "only Python 3.14 can read this use of barry_as_FLUFL")
    validity.check(b"\n" * lines_before + text)


def _changes_grammar(text: bytes) -> bool:
    """This future import, a joke, swaps `!=` for `<>` in the rest of its file."""
    return b"barry_as_FLUFL" in text
