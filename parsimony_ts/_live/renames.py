"""Renames in a working tree, the plain `mv` to an untracked name among them.

Git only pairs files that are in its index, and adding to that is not our business. So the candidates are
copied to two scratch folders, for `git diff -M` to compare.
"""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from parsimony_ts._live.sides import Contents
from parsimony_ts._live.versions import Pair
from parsimony_ts._sources import MissingSource
from parsimony_ts._sources.git import GitError, cause, start_git

_LARGEST = 64 << 20
_PLAIN = ("-c", f"core.attributesFile={os.devnull}", "-c", "core.autocrlf=false")
_COMPARE = (
    "diff",
    "--no-index",
    "-M",
    "--diff-filter=R",
    "--name-status",
    "-z",
    "--no-ext-diff",
    "--no-textconv",
)


class Renames:
    """Remembers its last answer, so that git is asked again only when a candidate has changed."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._asked: tuple[list[Pair], list[Pair]] = ([], [])
        self._old_paths: dict[str, str] = {}

    def join(self, pairs: list[Pair], counts: Callable[[str], bool]) -> list[Pair]:
        """`pairs`, with each deletion and creation that make a rename as one."""
        deleted = [p for p in pairs if not p.after and p.before and p.before.kind == "file"]
        created = [p for p in pairs if not p.before and p.after and p.after.kind == "file"]
        if not (deleted and created and any(counts(pair.path) for pair in deleted + created)):
            return pairs
        if self._asked != (deleted, created):
            self._old_paths, self._asked = self._find(deleted, created), (deleted, created)
        before = {pair.path: pair.before for pair in deleted}
        renamed = set(self._old_paths.values())
        return [
            Pair(pair.path, before[old], pair.after, old) if (old := self._old_paths.get(pair.path)) else pair
            for pair in pairs
            if pair.path not in renamed
        ]

    def _find(self, deleted: list[Pair], created: list[Pair]) -> dict[str, str]:
        with tempfile.TemporaryDirectory(prefix="parsimony-ts-") as scratch:
            sizes = [0]
            for pair in deleted:
                with suppress(MissingSource):
                    content = self._contents.before(pair.path, pair.before, _LARGEST)
                    sizes.append(_write(Path(scratch, "a", pair.path), content, _LARGEST))
            # Git wants half of the larger file in common, and line ends may yet halve a size.
            limit = min(4 * max(sizes), _LARGEST)
            for pair in created:
                with suppress(MissingSource):
                    _write(
                        Path(scratch, "b", pair.path),
                        self._contents.after(pair.path, pair.after, limit),
                        limit,
                    )
            return _compare(Path(scratch))


def _write(path: Path, content: bytes | None, limit: int) -> int:
    if content is None or len(content) > limit:
        return 0
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.write_bytes(content.replace(b"\r\n", b"\n"))


def _compare(scratch: Path) -> dict[str, str]:
    """The old path of each new one."""
    if len(os.listdir(scratch)) < 2:
        return {}
    with start_git(scratch, *_PLAIN, *_COMPARE, "a", "b", environment={"GIT_DIR": os.devnull}) as process:
        output, errors = process.communicate()
    if process.returncode not in (0, 1):
        raise GitError(cause(errors))
    fields = os.fsdecode(output).split("\0")
    return {new[2:]: old[2:] for old, new in zip(fields[1::3], fields[2::3], strict=True)}
