"""A benchmark's attempts, by run. The page gets these very structs as JSON."""

import msgspec


class Note(msgspec.Struct, frozen=True):
    """A measurement's note, of which a board needs only the code."""

    code: str
    path: str | None = None
    message: str | None = None


class Unmeasured(msgspec.Struct, frozen=True):
    task: int
    status: str
    message: str | None


class Noted(msgspec.Struct, frozen=True):
    task: int
    note: Note


class Run(msgspec.Struct, frozen=True):
    """`tasks`, `nets` and `verdicts` are columns with one entry an attempt, in the order of the tasks.

    A task is a place in `Board.tasks`. `replaced` counts the attempts that came again with another result.
    """

    name: str
    verified: bool
    model: str | None
    reasoning: str | None
    agent: str | None
    organisation: str | None
    cost: float | None
    tasks: list[int]
    nets: list[float | None]
    verdicts: list[bool | None]
    unmeasured: list[Unmeasured]
    notes: list[Noted]
    replaced: int


class Subject(msgspec.Struct, frozen=True):
    """What was measured, and how. Attempts share a board only if all of this is equal.

    `own` marks amounts that their author counted, in the format of Parsimony's site.
    """

    benchmark: str | None
    unit: str = "units"
    measurement: str = "net"
    own: bool = False


class Board(msgspec.Struct, frozen=True):
    subject: Subject
    tasks: list[str]
    runs: list[Run]
    reference: Run | None


class IndexScores(msgspec.Struct, frozen=True):
    """The Intelligence Index of a board's runs, as pairs of name and score, and the models that it lacks."""

    version: str | None
    scores: list[tuple[str, float]]
    unmatched: list[str]
