"""Styled lines, printed by the thousand. rich chooses the escape codes, but its layout takes 1 ms a row."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from rich.cells import cell_len
from rich.text import Text

from parsimony_ts._cli.terminal import console

Line = Sequence[tuple[str, str]]  # pieces of text, each with its style
_NARROWEST = 12


class Printer:
    def __init__(self) -> None:
        self._console = console()
        self._codes = cache(self._escape_codes)
        self._width = self._console.width
        self.is_plain = not self._console.is_terminal or self._console.is_dumb_terminal

    def print(self, lines: Iterable[Line]) -> None:
        """With no spaces at their ends. The terminal wraps them."""
        print("".join(map(self._joined, lines)), end="", flush=True)

    def table(self, rows: Sequence[Line], numbers: int) -> Iterator[Line]:
        """A row's first pieces are `numbers`, set to the right. The rest is one column, which folds."""
        widths = [max(len(row[column][0]) for row in rows) for column in range(numbers)]
        margin = sum(widths) + 2 * numbers
        for row in rows:
            first, *rest = self.folded(row[numbers:], margin)
            cells = [(f"{text:>{width}}  ", style) for (text, style), width in zip(row, widths, strict=False)]
            yield [*cells, *first]
            yield from ([(" " * margin, ""), *line] for line in rest)

    def folded(self, line: Line, margin: int = 0) -> list[Line]:
        width = max(self._width - margin, _NARROWEST)
        if sum(cell_len(text) for text, _ in line) <= width:
            return [line]
        folded = Text.assemble(*line).wrap(self._console, width, overflow="fold")
        return [[(each.text, str(each.style or "")) for each in row.render(self._console)] for row in folded]

    def _joined(self, line: Line) -> str:
        parts = ["\n"]
        for text, style in reversed(line):
            if text := text if len(parts) > 1 else text.rstrip():
                parts.append(text.join(self._codes(style)))
        return "".join(reversed(parts))

    def _escape_codes(self, style: str) -> list[str]:
        """What comes before text in a style, and after it."""
        with self._console.capture() as capture:
            self._console.print(Text("|", style), end="")
        return capture.get().split("|")
