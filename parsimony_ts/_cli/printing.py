"""What reaches the terminal. `rich` is loaded only when something is drawn."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from parsimony_ts._records import FileMeasurement, Measurement

DONE_STATUSES = ("measured", "empty", "out_of_scope")
_MOST_SKIPPED_SHOWN = 8
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def console(*, stderr: bool = False) -> Console:
    """A console that takes no string for markup, and does not wrap what goes to a pipe."""
    from rich.console import Console

    terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr,
        force_terminal=terminal,
        width=None if terminal else 10_000,
        markup=False,
        emoji=False,
        highlight=False,
    )


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def warn(message: str, label: str = "warning") -> None:
    lines = "\n".join(map(clean, message.split("\n")))
    print(f"{label}: {lines}", file=sys.stderr, flush=True)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if abs(number) == 1 else 's'}"


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def table(*numbers: str, last: str) -> Table:
    """A borderless table of right-aligned numbers, and then one column of text."""
    from rich.table import Table

    result = Table(box=None, pad_edge=False, header_style="dim")
    for heading in numbers:
        result.add_column(heading, justify="right", no_wrap=True)
    result.add_column(last, overflow="fold")
    return result


def print_table(rows: Table, out: Console) -> None:
    """Print without the padding that rich leaves at the ends of lines."""
    from rich.text import Text

    for segments in out.render_lines(rows, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        out.print(line, soft_wrap=True)


def exit_status(fields: Mapping[str, Any], budget: int | None = None) -> int:
    """The exit status for a measurement in its JSON form."""
    if fields["status"] not in DONE_STATUSES:
        return 1
    return 3 if budget is not None and fields["net"] is not None and fields["net"] > budget else 0


def report(fields: Mapping[str, Any], *, as_json: bool, budget: int | None = None) -> None:
    """Print a measurement that is in its JSON form, and exit as it deserves."""
    status = exit_status(fields, budget)
    if as_json:
        print_json(fields)
        if status == 3:
            warn(f"net {signed(fields['net'])} exceeds {budget}", label="over budget")
    else:
        import msgspec

        from parsimony_ts._records import Measurement

        print_measurement(msgspec.convert(fields, Measurement), budget)
    sys.exit(status)


def print_measurement(measurement: Measurement, budget: int | None = None) -> None:
    from rich.text import Text

    out = console()
    if measurement.files:
        print_table(_files(measurement.files), out)
        out.print()
    out.print(headline(measurement), soft_wrap=True)
    if budget is not None and measurement.net is not None:
        over = measurement.net - budget
        verdict = (
            f"Over the budget of {budget:,} by {over:,}." if over > 0 else f"Within the budget of {budget:,}."
        )
        out.print(verdict, style="bold red" if over > 0 else "green")
    for note in measurement.notes:
        text = clean(f"{note.path}: {note.message}" if note.path else note.message)
        out.print(Text.assemble((f"note ({note.code}): ", "yellow"), text), soft_wrap=True)


def headline(measurement: Measurement) -> Text:
    """The totals, or why there are none."""
    from rich.text import Text

    if measurement.net is None:
        style = "bold" if measurement.status in DONE_STATUSES else "bold red"
        cause = f": {clean(measurement.message)}" if measurement.message else ""
        return Text.assemble((measurement.status, style), cause)
    return Text.assemble(
        (f"net {signed(measurement.net)} units", "bold"),
        f" ({measurement.added:,} added, {measurement.removed:,} removed)",
        f", decisions {signed(measurement.decisions or 0)}",
    )


def _files(files: tuple[FileMeasurement, ...]) -> Table:
    from rich.text import Text

    rows = table("added", "removed", "net", last="file")
    skipped = [file for file in files if file.status == "skipped"]
    for file in files:
        name = clean(f"{file.old_path} -> {file.path}" if file.old_path else file.path)
        if file.net is not None:
            rows.add_row(f"{file.added:,}", f"{file.removed:,}", Text(signed(file.net), "bold"), name)
        elif file.status != "skipped":
            rows.add_row("-", "-", "-", Text.assemble(name, (f" ({file.status})", "red")))
    for file in skipped[:_MOST_SKIPPED_SHOWN]:
        rows.add_row("", "", "", f"{clean(file.path)} (skipped: {file.reason})", style="dim")
    if len(skipped) > _MOST_SKIPPED_SHOWN:
        rows.add_row("", "", "", f"and {len(skipped) - _MOST_SKIPPED_SHOWN:,} more skipped", style="dim")
    return rows
