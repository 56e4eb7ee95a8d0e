"""`measure`."""

from typing import Annotated

import typer

from parsimony_ts._cli import options
from parsimony_ts._cli.inputs import patch_params
from parsimony_ts._cli.printing import report


def measure(
    patch: Annotated[str, typer.Argument(metavar="PATCH", help="A unified diff, or - for standard input.")],
    repo: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Where the patch applies.  [default: the repository around here]"),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="Apply to this commit, not to the files as they are.")
    ] = None,
    budget: options.Budget = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    max_file_bytes: options.MaxFileBytes = None,
    max_patch_bytes: options.MaxPatchBytes = None,
    as_json: options.Json = False,
    no_daemon: options.NoDaemon = False,
) -> None:
    """Measure one patch, without changing any file.

    \b
    Examples:
      parsimony-ts measure fix.patch --repo ~/src/app
      git show HEAD | parsimony-ts measure - --base HEAD~1 --budget 50
    """
    params = {"repo": repo, "base": base, "include": include, "exclude": exclude}
    limits = {"max_file_bytes": max_file_bytes, "max_patch_bytes": max_patch_bytes}
    with patch_params(patch, max_patch_bytes) as given:
        result = options.ask("measure", {**given, **params, **limits}, no_daemon=no_daemon)
    report(result, as_json=as_json, budget=budget)
