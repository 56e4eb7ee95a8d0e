"""Source lines with their units marked: in colour on a terminal, and with carets below elsewhere."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from parsimony_ts._cli.printing import clean
from parsimony_ts._records import MarkedLine

_TAB = 4


def print_lines(lines: Sequence[MarkedLine], out: Console, *, change: bool) -> None:
    """The lines of a change, under the names of their functions, or else the lines of one whole file."""
    number_width = len(str(max((line.number for line in lines), default=0)))
    units_width = len(str(max((line.units for line in lines), default=0))) + change
    carets = not out.is_terminal or out.is_dumb_terminal
    shown, function = [], None
    for line in _old_before_new(lines):
        if change and function != line.function:
            function = line.function
            shown.append(Text(f"  in {clean(function)}", "cyan"))
        sign, colour = (
            ("", "cyan") if not change else ("+", "green") if line.side == "after" else ("-", "red")
        )
        units = f"{sign}{line.units}" if line.units else ""
        margin = Text.assemble(
            (f"  {line.number:>{number_width}} ", "dim"), (f" {units:>{units_width}} ", colour)
        )
        pieces = list(_pieces(line))
        source = ((text, f"bold underline {colour}" if marked else "") for text, marked in pieces)
        shown.append(Text.assemble(margin, ("│ ", "dim"), *source))
        if carets and line.spans:
            under = "".join(("^" if marked else " ") * cell_len(text) for text, marked in pieces)
            shown.append(Text(f"{' ' * len(margin)}│ {under}"))
    for row in shown:
        row.rstrip()
        out.print(row, soft_wrap=True)


def _old_before_new(lines: Sequence[MarkedLine]) -> list[MarkedLine]:
    """Within a run of adjoining lines, each version reads in one piece, as in a diff."""
    runs, run = [], 0
    last: dict[str, MarkedLine] = {}
    for line in lines:
        if any(line.function != each.function for each in last.values()) or (
            line.number > last.get(line.side, line).number + 1
        ):
            run, last = run + 1, {}
        last[line.side] = line
        runs.append((run, line.side == "after"))
    return [line for _, line in sorted(zip(runs, lines, strict=True), key=lambda placed: placed[0])]


def _pieces(line: MarkedLine) -> Iterator[tuple[str, bool]]:
    """The line as it is shown, cut where marks start and end."""
    text, done = line.text.rstrip("\r\n"), 0
    for start, end in sorted(line.spans):
        yield _shown(text[done:start]), False
        yield _shown(text[max(done, start) : end]), True
        done = max(done, end)
    yield _shown(text[done:]), False


def _shown(text: str) -> str:
    return clean(text.replace("\t", " " * _TAB))
