"""A measurement as GitHub-flavoured Markdown, short enough for a comment on a pull request."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from parsimony_ts._cli.printing import clean, plural, signed
from parsimony_ts._records import FileMeasurement, Measurement

_MOST_ROWS = 40


def as_markdown(fields: Mapping[str, Any]) -> str:
    return "\n\n".join(_paragraphs(msgspec.convert(fields, Measurement), fields.get("budget")))


def _paragraphs(measurement: Measurement, budget: int | None) -> Iterator[str]:
    if measurement.net is None:
        yield f"### parsimony-ts: not measured ({_code(measurement.status)})"
        yield _code(measurement.message or "")
    else:
        yield f"### parsimony-ts: net {signed(measurement.net)} units"
        decisions = signed(measurement.decisions or 0)
        yield f"{measurement.added:,} added, {measurement.removed:,} removed, decisions {decisions}."
        if budget is not None:
            over = measurement.net - budget
            yield (
                f"**Over the budget of {budget:,} by {over:,}.**"
                if over > 0
                else f"Within the budget of {budget:,}."
            )
    if notes := measurement.notes:
        items = [
            f"- **{note.code}**: {_code(f'{note.path}: {note.message}' if note.path else note.message)}"
            for note in notes
        ]
        yield "\n".join(items[:_MOST_ROWS])
        if len(notes) > _MOST_ROWS:
            yield f"And {plural(len(notes) - _MOST_ROWS, 'more note')}."
    if counted := [file for file in measurement.files if file.status != "skipped"]:
        yield "\n".join(_table(counted))
    if reasons := Counter(file.reason for file in measurement.files if file.status == "skipped"):
        why = ", ".join(f"{number:,} {_code(str(reason))}" for reason, number in reasons.most_common())
        yield f"Skipped {plural(reasons.total(), 'file')}: {why}."


def _table(files: Sequence[FileMeasurement]) -> Iterator[str]:
    yield "| File | Added | Removed | Net |\n| --- | ---: | ---: | ---: |"
    for file in sorted(files, key=lambda file: (file.net is not None, -abs(file.net or 0)))[:_MOST_ROWS]:
        name = " → ".join(_code(path).replace("|", r"\|") for path in (file.old_path, file.path) if path)
        if file.net is None:
            yield f"| {name} | | | {_code(file.status)} |"
        else:
            yield f"| {name} | {file.added:,} | {file.removed:,} | {signed(file.net)} |"
    if len(files) > _MOST_ROWS:
        yield f"| and {len(files) - _MOST_ROWS:,} more | | | |"


def _code(text: str) -> str:
    """A code span, in which nothing is a link, a mention or HTML."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " if len(fence) > 1 else ""
    return f"{fence}{gap}{clean(text)}{gap}{fence}"
