"""The shape of a valid line: its code, with a placeholder for each name and for each plain string's text.

Lines of one shape have the same units but for those words, so only the shape is parsed and queried.
"""

import keyword
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from msgspec.structs import replace

from parsimony_ts._languages.python import grammar
from parsimony_ts._languages.python.lines import STRING
from parsimony_ts._languages.python.statements import Statements
from parsimony_ts._lru import Lru
from parsimony_ts._syntax.versions import Excerpt, Located, Unit

# The words that either parser may read as more than a name.
_RESERVED = "|".join([*keyword.kwlist, "match", "case", "type", "_", "print", "exec", "__future__"])
_PLAIN = r"""'[^'\\]++'|"[^"\\]++\""""
_KEPT = rf"""[^\w'"#]++|(?:{_RESERVED})\b|\d[\w.]*+|#[^\n]*+|(?:\w++|(?!{_PLAIN}))(?:{STRING.decode()})"""
# Some code that is kept, and then a name, or a plain string's quote and text, or the end.
_WORD = re.compile(rf"""((?:{_KEPT})*+)(['"])?((?(2).+?|\w*+))(?(2)\2)""", re.ASCII | re.DOTALL)
# Placeholders are Chinese letters, so a line that could hold or spell one is parsed as it is.
_FIRST, _PLACEHOLDER_BYTES, _SEPARATOR = 0x4E00, 3, "\u3000"
_MAY_CLASH = re.compile(rb"\\[uUN]")
_LONGEST = 1000
_PLACEHOLDER = re.compile(f"[{chr(_FIRST)}-{chr(_FIRST + _LONGEST)}]")
_BYTES_PER_BYTE = 12

# The code before each word and after the last, and the quote around each word.
_Key = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass(slots=True)
class _Shape:
    """`units` are joined, and are a format for the words. `ends` are those of the placeholders in `code`."""

    code: bytes
    ends: list[int]
    units: str
    counted: Excerpt
    located: list[Located] | None = None

    def filled(self, words: tuple[str, ...]) -> list[Unit]:
        return self.units.format(*words).split(_SEPARATOR)


class Shapes:
    """Counts and places the units of valid lines, and remembers their shapes."""

    def __init__(self, statements: Statements, memory: int) -> None:
        self._statements = statements
        self._known: Lru[_Key | None, _Shape] = Lru(memory)

    def proves(self, code: bytes) -> bool:
        """Whether a line whose strings all end has the shape of a valid one."""
        return self._known.get(_split(code)[0]) is not None

    def excerpt(self, code: bytes) -> Excerpt:
        key, words = _split(code)
        if key is None:
            return self._excerpt(code)
        shape = self._known.get(key) or self._add(key)
        return Excerpt(tuple(shape.filled(words)), shape.counted.decisions, shape.counted.fallback)

    def locate(self, code: bytes) -> list[Located]:
        """The owners are not to be used."""
        key, words = _split(code)
        if key is None:
            return self._locate(code)
        shape = self._known.get(key) or self._add(key)
        shape.located = shape.located or self._locate(shape.code)
        shifts = [0, *accumulate(len(word) - _PLACEHOLDER_BYTES for word in words)]

        def moved(offset: int) -> int:
            return offset + shifts[bisect_right(shape.ends, offset)]

        return [
            Located(unit, moved(each.start), moved(each.end), moved(each.statement), "", each.role)
            for unit, each in zip(shape.filled(words), shape.located, strict=True)
        ]

    def _add(self, key: _Key) -> _Shape:
        (kept, quotes), code, ends = key, b"", []
        for number, quote in enumerate(quotes):
            code += f"{kept[number]}{quote}{chr(_FIRST + number)}{quote}".encode()
            ends.append(len(code) - len(quote))
        code += kept[-1].encode()
        counted = self._excerpt(code)
        units = _SEPARATOR.join(counted.units).replace("{", "{{").replace("}", "}}")
        units = _PLACEHOLDER.sub(lambda letter: f"{{{ord(letter[0]) - _FIRST}}}", units)
        shape = _Shape(code, ends, units, replace(counted, units=()))
        self._known.put(key, shape, _BYTES_PER_BYTE * len(code))
        return shape

    def _excerpt(self, code: bytes) -> Excerpt:
        return self._statements.excerpt(code, grammar.parse(code).tree.root_node, docstring=False)

    def _locate(self, code: bytes) -> list[Located]:
        return self._statements.locate(code, grammar.parse(code).tree.root_node, docstring=False)


def _split(code: bytes) -> tuple[_Key | None, tuple[str, ...]]:
    return (None, ()) if len(code) > _LONGEST else _split_short(code)


@lru_cache(256)  # A new line is checked, counted and placed in quick succession.
def _split_short(code: bytes) -> tuple[_Key | None, tuple[str, ...]]:
    if not code.isascii() or _MAY_CLASH.search(code):
        return None, ()
    # The last match is empty, and the one before it has the code after the last word.
    kept, quotes, words = zip(*_WORD.findall(code.decode()), strict=True)
    return (kept[:-1], quotes[:-2]), words
