"""What a language must provide to be measured."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

# A kind, then a space and the payload if there is one. Two units are equal when their strings are.
Unit = str
Range = tuple[int, int]


class RejectedError(Exception):
    """The bytes get no number."""

    def __init__(self, status: Literal["syntax_error", "unsupported"], line: int, cause: str) -> None:
        super().__init__(status, line, cause)
        self.status = status
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


class Tally(NamedTuple):
    """The units of a stretch of code. `fallback` says that some were counted without the queries."""

    units: tuple[Unit, ...]
    decisions: int
    fallback: bool = False


class Located(NamedTuple):
    """A unit with the bytes that stand for it, the start of its statement and the function around it."""

    unit: Unit
    start: int
    end: int
    statement: int
    owner: str


@dataclass(frozen=True, slots=True)
class Signals:
    """What a change to one file does that the notes care about."""

    checks_added: int = 0
    runs_literal: tuple[str, ...] = ()
    imports: frozenset[str] = frozenset()


class Version(Protocol):
    """One valid version of a file, as parts whose units follow one another.

    Equal parts have equal units, in any version, so a part that did not change never has to be counted.
    """

    @property
    def parts(self) -> Sequence[Hashable]: ...

    @property
    def text(self) -> bytes:
        """The source as UTF-8 with LF line ends. Offsets in `Located` refer to it."""

    def tally(self, start: int, stop: int) -> Tally:
        """The units of `parts[start:stop]`."""

    def contrast(self, parts: Range, later: "Version", later_parts: Range) -> tuple[Tally, Tally]:
        """The units of some parts here and some in `later`, perhaps less a start and end that they share."""

    def locate(self, start: int, stop: int) -> list[Located]:
        """The units of `parts[start:stop]`, with their places."""


class Engine(Protocol):
    """Reads one language. Any of these calls, and a version's, may raise `RejectedError`."""

    counters: Counter[str]

    def read(self, source: bytes) -> Version:
        """The version for `source`, cached by its git blob hash."""

    def edit(self, earlier: Version, source: bytes) -> Version:
        """The version for `source`, reusing all that it shares with `earlier`."""

    def signals(self, before: Sequence[Unit], after: Sequence[Unit]) -> Signals:
        """What the notes need to know of the changed parts of a file."""
