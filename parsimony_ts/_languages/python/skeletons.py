"""The skeleton of a valid line: its code, with a placeholder for each name and for each plain string's text.

Lines of one skeleton have the same units but for those words, so only the skeleton is parsed and queried.
"""

import keyword
import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct

from parsimony_ts._languages.python import grammar
from parsimony_ts._languages.python.lines import STRING
from parsimony_ts._languages.python.statements import Statements
from parsimony_ts._lru import Lru
from parsimony_ts._syntax.versions import Excerpt, Located, Unit

# The words that either parser may read as more than a name.
_RESERVED = "|".join([*keyword.kwlist, "match", "case", "type", "_", "print", "exec", "__future__"])
_PLAIN = r"""'[^'\\]++'|"[^"\\]++\""""
_KEPT = rf"""[^\w'"#]++|(?:{_RESERVED})\b|\d[\w.]*+|#[^\n]*+|(?:\w++|(?!{_PLAIN}))(?:{STRING.decode()})"""
# Kept code up to any opening quote; that quote; a name or a plain string's text; and the closing quote.
_WORD = re.compile(rf"""((?:{_KEPT})*+(['"])?)((?(2).+?|\w*+))((?(2)\2))""", re.ASCII | re.DOTALL)
_LONGEST = 1000
# Placeholders are Chinese letters, and nulls join the units. A line that may hold either has no skeleton.
_PLACEHOLDERS = [chr(0x4E00 + number) for number in range(_LONGEST)]
_FIELDS = {letter: f"{{{number}}}" for number, letter in enumerate(_PLACEHOLDERS)}
_PLACEHOLDER, _PLACEHOLDER_BYTES = re.compile(r"([^\0-\x7f])"), 3
_MAY_CLASH = re.compile(rb"\0|\\[uUNx0-7]")
_BYTES_PER_BYTE = 12


class _Skeleton(Struct, gc=False):
    """`units` are joined, and are a format for the words."""

    units: str
    decisions: int
    fallback: bool
    located: list[Located] | None = None

    def filled(self, words: list[str]) -> list[Unit]:
        return self.units.format(*words).split("\0")


class Skeletons:
    """Counts and places the units of valid lines, and remembers their skeletons."""

    def __init__(self, statements: Statements, memory: int) -> None:
        self._statements = statements
        self._known: Lru[bytes | None, _Skeleton] = Lru(memory)

    def excerpt(self, code: bytes) -> Excerpt:
        key, words = _split(code)
        if key is None:
            return self._excerpt(code)
        skeleton = self._known.get(key) or self._add(key)
        return Excerpt(tuple(skeleton.filled(words)), skeleton.decisions, skeleton.fallback)

    def locate(self, code: bytes) -> list[Located]:
        """The owners are not to be used."""
        key, words = _split(code)
        if key is None:
            return self._locate(code)
        skeleton = self._known.get(key) or self._add(key)
        skeleton.located = skeleton.located or self._locate(key)
        ends = [found.end() for found in re.finditer(rb"[^\0-\x7f]{3}", key)]
        shifts = [0, *accumulate(len(word) - _PLACEHOLDER_BYTES for word in words)]

        def moved(offset: int) -> int:
            return offset + shifts[bisect_right(ends, offset)]

        return [
            Located(unit, moved(each.start), moved(each.end), moved(each.statement), "", each.role)
            for unit, each in zip(skeleton.filled(words), skeleton.located, strict=True)
        ]

    def _add(self, code: bytes) -> _Skeleton:
        counted = self._excerpt(code)
        texts = _PLACEHOLDER.split("\0".join(counted.units).replace("{", "{{").replace("}", "}}"))
        texts[1::2] = map(_FIELDS.__getitem__, texts[1::2])
        skeleton = _Skeleton("".join(texts), counted.decisions, counted.fallback)
        self._known.put(code, skeleton, _BYTES_PER_BYTE * len(code))
        return skeleton

    def _excerpt(self, code: bytes) -> Excerpt:
        return self._statements.excerpt(code, grammar.parse(code).tree.root_node, docstring=False)

    def _locate(self, code: bytes) -> list[Located]:
        return self._statements.locate(code, grammar.parse(code).tree.root_node, docstring=False)


def _split(code: bytes) -> tuple[bytes | None, list[str]]:
    """A line's skeleton, if it can have one, and its words."""
    return (None, []) if len(code) > _LONGEST else _split_short(code)


@lru_cache(1024)  # A new line is counted and placed in quick succession.
def _split_short(code: bytes) -> tuple[bytes | None, list[str]]:
    if not code.isascii() or _MAY_CLASH.search(code):
        return None, []
    texts = _WORD.split(code.decode())
    del texts[2::5]  # the opening quotes, which the kept code has too
    # Now each match is "", kept code, word, quote. The last two have no word: the line's end, and nothing.
    places = slice(2, -9, 4)
    words = texts[places]
    texts[places] = _PLACEHOLDERS[: len(words)]
    return "".join(texts).encode(), words
