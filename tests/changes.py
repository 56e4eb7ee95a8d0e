"""Changes for tests: each file's two versions, measured through the daemon as a patch to a folder."""

import difflib
import tempfile

import parsimony_ts
from tests import rpc
from tests.repositories import write_files


def edit(before, after, path="m.py"):
    """None is a side without the file."""
    return path, before, after


def as_patch(*edits):
    sections = []
    for path, before, after in edits:
        names = (
            "/dev/null" if before is None else f"a/{path}",
            "/dev/null" if after is None else f"b/{path}",
        )
        old, new = (
            [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
            for text in (before, after)
        )
        sections += difflib.unified_diff(old, new, *names)
    return "".join(sections)


def explain(*edits, beside=None, **options):
    """`beside` are more files of the base."""
    with tempfile.TemporaryDirectory() as folder:
        base = {
            path: before and before.removesuffix("\n") + "\n"
            for path, before, _ in edits
            if before is not None
        }
        write_files(folder, base | (beside or {}))
        return parsimony_ts.Client().explain(folder, patch=as_patch(*edits), **options)


def work(cli):
    """The counters of the daemon."""
    with rpc.Connection(rpc.socket_path(cli.home)) as daemon:
        return daemon.call("status")["counters"]
