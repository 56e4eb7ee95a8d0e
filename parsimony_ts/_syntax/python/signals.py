"""What the notes about gaming need to know of Python."""

from collections import Counter
from collections.abc import Iterator, Sequence

from parsimony_ts._syntax.python.units import BYTES, TEXT
from parsimony_ts._syntax.versions import Signals, Unit

_RUNNERS = ("Name exec", "Name eval", "Name compile")


def signals(before: Sequence[Unit], after: Sequence[Unit]) -> Signals:
    runs = Counter(_literal_runs(after)) - Counter(_literal_runs(before))
    imports = frozenset(_imports(after))
    return Signals(
        checks_added=_checks(after) - _checks(before),
        runs_literal=tuple(sorted({runner for runner, _ in runs})),
        imports=imports - frozenset(_imports(before)) if imports else imports,
    )


def imports_file(name: str, path: str) -> bool:
    """Units drop the dots of a relative import and the search path is unknown, so the ends must agree."""
    module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return path.endswith(".py") and f".{module}".endswith(f".{name}")


def _checks(units: Sequence[Unit]) -> int:
    return units.count("Assert") + units.count("Raise")


def _literal_runs(units: Sequence[Unit]) -> Iterator[tuple[str, Unit]]:
    for index in [index for runner in _RUNNERS for index in _indices(units, runner)]:
        following = units[index + 1] if index + 1 < len(units) else ""
        is_literal = following.startswith((TEXT, BYTES)) or following == "JoinedStr"
        if index and units[index - 1] == "Call" and is_literal:
            yield units[index].removeprefix("Name "), following


def _imports(units: Sequence[Unit]) -> Iterator[str]:
    module = ""
    for unit in units:
        if unit.startswith("alias "):
            name = unit.split(" ")[1]
            yield f"{module}.{name}" if module else name
        elif unit.startswith("Import") and (module := unit.partition(" ")[2]):
            yield module


def _indices(units: Sequence[Unit], unit: Unit) -> Iterator[int]:
    index = -1
    for _ in range(units.count(unit)):
        yield (index := units.index(unit, index + 1))
