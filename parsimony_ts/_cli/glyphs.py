"""Numbers drawn with characters: large digits, bars and a chart."""

from collections.abc import Callable, Sequence

from rich.text import Text

_FIGURES = "0123456789+-?"
_LARGE = (
    "┏━┓ ╺┓  ┏━┓ ┏━┓ ╻ ╻ ┏━╸ ┏━┓ ┏━┓ ┏━┓ ┏━┓         ┏━┓ ",
    "┃ ┃  ┃  ┏━┛ ╺━┫ ┗━┫ ┗━┓ ┣━┓   ┃ ┣━┫ ┗━┫ ╺╋╸ ╺━╸  ┏┛ ",
    "┗━┛ ╺┻╸ ┗━╸ ┗━┛   ╹ ┗━┛ ┗━┛   ╹ ┗━┛ ┗━┛          ╹  ",
)
_RISING = " ▁▂▃▄▅▆▇█"
_HANGING = " ▔▔▀▀▀███"


def large(number: str) -> list[str]:
    """Three rows, with three columns a figure."""
    places = [4 * _FIGURES.index(figure) for figure in number]
    return ["".join(row[place : place + 3] for place in places) for row in _LARGE]


def bar(share: float, width: int) -> str:
    """Up to `width` columns. Anything above nothing shows."""
    halves = max(round(2 * width * min(share, 1)), share > 0)
    return "━" * (halves // 2) + "╸" * (halves % 2)


def chart(values: Sequence[int], width: int, height: int, style: Callable[[int], str]) -> list[Text]:
    """The values stretched or thinned to `width` columns, which rise from zero or hang below it."""
    columns = [values[((place + 1) * len(values) - 1) // width] for place in range(width)]
    high, low = max(0, *values), min(0, *values)
    above = (
        height if not low else 0 if not high else min(max(round(height * high / (high - low)), 1), height - 1)
    )
    step = max(high / max(above, 1), -low / max(height - above, 1)) or 1
    rows = []
    for level in range(above - 1, above - height - 1, -1):
        row = Text()
        for value in columns:
            blocks, filled = (
                (_RISING, value / step - level) if level >= 0 else (_HANGING, -value / step + level + 1)
            )
            eighths = min(max(round(8 * filled), 0), 8)
            if not eighths and (level == 0 <= value or level == -1 == -(value < 0 or not above)):
                row.append(blocks[1], style(value) if value else "dim")  # the line of zero
            else:
                row.append(blocks[eighths], style(value))
        rows.append(row)
    return rows
