"""The options that several commands share, and the way from a command to its method."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer

from parsimony_ts import _client


def _size(text: str) -> int:
    match = re.fullmatch(r"(\d+) *(?:([kmg])i?)?b?", text.strip().lower())
    if not match or not 0 < int(match[1]) < 1 << 33:
        raise typer.BadParameter(f"{text!r} is not a size such as 500000, 800K, 16M or 1G")
    return int(match[1]) << 10 * " kmg".index(match[2] or " ")


Json = Annotated[bool, typer.Option("--json", help="Print JSON only.")]
NoDaemon = Annotated[bool, typer.Option("--no-daemon", help="Do the work without the daemon.")]
Include = Annotated[
    list[str] | None,
    typer.Option("--include", metavar="PATTERN", help="Count these paths although a rule skips them."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="PATTERN", help="Skip these paths (as in .gitignore; repeatable)."),
]
Budget = Annotated[int | None, typer.Option("--budget", metavar="N", help="Exit 3 if net exceeds N units.")]
MaxFileBytes = Annotated[
    int | None,
    typer.Option(
        "--max-file-bytes", metavar="SIZE", parser=_size, help="Largest source file.  [default: 8M]"
    ),
]
MaxPatchBytes = Annotated[
    int | None,
    typer.Option("--max-patch-bytes", metavar="SIZE", parser=_size, help="Largest patch.  [default: 512M]"),
]


def ask(
    method: str,
    params: Mapping[str, Any],
    *,
    no_daemon: bool,
    on_notification: Callable[[str, Any], None] | None = None,
) -> Any:
    """The result of a method, in its JSON form. Parameters that are None are left to their defaults."""
    given = {name: value for name, value in params.items() if value is not None}
    if no_daemon:
        from parsimony_ts._service import call_here

        return call_here(method, given, on_notification)
    with _client.connect() as connection:
        return connection.call(method, given, on_notification)
