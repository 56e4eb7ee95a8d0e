"""An explanation: the source lines first, so that the sums are what stays on the screen."""

from collections.abc import Mapping
from typing import Any

import msgspec
from rich.text import Text

from parsimony_ts._cli.printing import clean, console, print_measurement, print_table, signed, table
from parsimony_ts._cli.source_view import print_lines
from parsimony_ts._records import Explanation


def print_explanation(fields: Mapping[str, Any]) -> None:
    explanation, out = msgspec.convert(fields, Explanation), console()
    for file in explanation.source:
        if file.lines:
            out.print(clean(file.path), style="bold", soft_wrap=True)
            print_lines(file.lines, out, change=True)
            out.print()
    if explanation.source:
        out.print(
            "The end of a block is a unit too. It has no mark, and counts on the block's last line.\n",
            style="dim",
        )
    if explanation.functions:
        rows = table("added", "removed", "net", last="function or class")
        for each in sorted(explanation.functions, key=lambda each: -each.net):
            name = Text.assemble(clean(each.name), (f"  {clean(each.path)}", "dim"))
            rows.add_row(f"{each.added:,}", f"{each.removed:,}", Text(signed(each.net), "bold"), name)
        print_table(rows, out)
        out.print()
    print_measurement(explanation)
    if explanation.moved is not None and explanation.added:
        out.print(f"Only moved: {explanation.moved:,} of the {explanation.added:,} added.")
