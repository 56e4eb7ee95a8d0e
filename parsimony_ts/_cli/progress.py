"""The progress bar of `score`, on terminals only."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from parsimony_ts._cli.printing import console


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[Mapping[str, Any] | None], None]]:
    """Gives a function that shows a `progress` notification, or takes the bar away when given None."""
    if not sys.stderr.isatty():
        yield lambda progress: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=None)

        def show(progress: Mapping[str, Any] | None) -> None:
            if progress is None:
                bar.live.stop()
            else:
                stage = progress["stage"].capitalize()
                bar.update(task, description=stage, completed=progress["done"], total=progress["total"])

        yield show
