"""`diff`, and the options that `explain` and `watch` share with it."""

import sys
from typing import Annotated

import typer

from parsimony_ts._cli.options import Budget, Exclude, Include, Json, MaxFileBytes, NoDaemon, ask
from parsimony_ts._cli.printing import exit_status, report
from parsimony_ts._errors import InputError

Repo = Annotated[
    str | None, typer.Option("--repo", metavar="DIR", help="The repository.  [default: the one around here]")
]
Revision = Annotated[
    str | None,
    typer.Argument(metavar="[A | A..B | A...B]", show_default=False, help="The sides, as for git diff."),
]
Staged = Annotated[
    bool, typer.Option("--staged", "--cached", help="Measure the index, not the working tree.")
]


def diff(
    revision: Revision = None,
    staged: Staged = False,
    repo: Repo = None,
    budget: Budget = None,
    include: Include = None,
    exclude: Exclude = None,
    max_file_bytes: MaxFileBytes = None,
    as_json: Json = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a report for a pull request.")] = False,
    no_daemon: NoDaemon = False,
) -> None:
    """Measure the working tree, the index or a range of commits.

    Untracked files count as new unless git ignores them. Settings are read from [tool.parsimony-ts]
    in pyproject.toml.

    \b
    Examples:
      parsimony-ts diff                  all that is not committed
      parsimony-ts diff --staged         what the next commit would add
      parsimony-ts diff main...HEAD --budget 300 --markdown
    """
    if as_json and markdown:
        raise InputError("Give --json or --markdown, not both.")
    params = {"repo": repo, "revision": revision, "staged": staged, "budget": budget}
    scope = {"include": include, "exclude": exclude, "max_file_bytes": max_file_bytes}
    fields = ask("diff", params | scope, no_daemon=no_daemon)
    if markdown:
        from parsimony_ts._cli.markdown_view import as_markdown

        print(as_markdown(fields))
        sys.exit(exit_status(fields, fields.get("budget")))
    report(fields, as_json=as_json, budget=fields.get("budget"))
