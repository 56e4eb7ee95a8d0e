"""`explain`."""

import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from parsimony_ts._cli.diff import Repo, Revision, Staged
from parsimony_ts._cli.inputs import patch_params
from parsimony_ts._cli.options import Exclude, Include, Json, MaxFileBytes, MaxPatchBytes, NoDaemon, ask
from parsimony_ts._cli.printing import exit_status, report
from parsimony_ts._errors import InputError


def explain(
    revision: Revision = None,
    staged: Staged = False,
    patch: Annotated[
        str | None,
        typer.Option("--patch", metavar="FILE", help="Explain this patch, or - for standard input."),
    ] = None,
    base: Annotated[
        str | None, typer.Option("--base", metavar="REV", help="The commit that the patch applies to.")
    ] = None,
    repo: Repo = None,
    include: Include = None,
    exclude: Exclude = None,
    max_file_bytes: MaxFileBytes = None,
    max_patch_bytes: MaxPatchBytes = None,
    as_json: Json = False,
    no_daemon: NoDaemon = False,
) -> None:
    """Show where a change's units went, by function and on the source lines.

    \b
    Examples:
      parsimony-ts explain
      parsimony-ts explain main...HEAD
      parsimony-ts explain --patch fix.patch --base v2.1
    """
    if revision and base:
        raise InputError(f"Give {revision} or --base {base}, not both.")
    params = {
        "repo": repo,
        "revision": revision or base,
        "staged": staged,
        "include": include,
        "exclude": exclude,
    }
    limits = {"max_file_bytes": max_file_bytes, "max_patch_bytes": max_patch_bytes}
    with ExitStack() as opened:
        given = opened.enter_context(patch_params(patch, max_patch_bytes)) if patch is not None else {}
        fields = ask("explain", {**given, **params, **limits}, no_daemon=no_daemon)
    if as_json:
        report(fields, as_json=True)
    from parsimony_ts._cli.explanation_view import print_explanation

    print_explanation(fields)
    sys.exit(exit_status(fields))
