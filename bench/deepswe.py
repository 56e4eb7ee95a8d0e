"""Checks `score` on DeepSWE's reference solutions against `git apply` and the tests' own `ast` counter.

It needs the tasks under $PARSIMONY_TS_CORPUS/deepswe, and clones named `owner__name` under
$PARSIMONY_TS_DEEPSWE_SOURCES. A task whose base commit is not there is skipped.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent


def main() -> int:
    tasks = Path(os.environ.get("PARSIMONY_TS_CORPUS", CHECKOUT.parent / "shared/corpus")) / "deepswe/tasks"
    clones = os.environ.get("PARSIMONY_TS_DEEPSWE_SOURCES")
    if not tasks.is_dir() or not clones:
        print("Skipped: set PARSIMONY_TS_CORPUS and PARSIMONY_TS_DEEPSWE_SOURCES.")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        records = score(tasks, Path(clones), Path(scratch))
        outcomes = [check(record, tasks / record["task"], Path(clones), Path(scratch)) for record in records]
    equal, differ = outcomes.count(True), outcomes.count(False)
    print(f"{equal} solutions equal the ast counter, {differ} differ, {outcomes.count(None)} skipped.")
    return 1 if differ or not equal else 0


def score(tasks: Path, clones: Path, scratch: Path) -> list[dict[str, Any]]:
    """The records of the reference run, which comes with any run at all."""
    run = scratch / "run.json"
    run.write_text(json.dumps({"instance_id": min(tasks.glob("*/task.toml")).parent.name, "model_patch": ""}))
    command = [sys.executable, "-m", "parsimony_ts", "score", str(run), "--tasks", str(tasks)]
    done = subprocess.run(
        [*command, "--sources", str(clones), "--offline", "--no-daemon", "-o", "-"],
        env={**os.environ, "PARSIMONY_TS_HOME": str(scratch / "home")},
        capture_output=True,
        text=True,
    )
    if not done.stdout:
        sys.exit(done.stderr)
    return [record for record in map(json.loads, done.stdout.splitlines()) if record["run"] == "reference"]


def check(record: dict[str, Any], task: Path, clones: Path, scratch: Path) -> bool | None:
    metadata = tomllib.loads((task / "task.toml").read_text())["metadata"]
    clone = clones / "__".join(metadata["repository_url"].removesuffix(".git").split("/")[-2:])
    try:
        commit = (
            git(clone, "rev-parse", "--verify", metadata["base_commit_hash"] + "^{commit}").decode().strip()
        )
    except subprocess.CalledProcessError:
        print(f"{task.name}: skipped, since {clone.name} or its base commit is not there")
        return None
    # Scope has its own tests. Here the skipped files are taken as `score` lists them, and no others.
    skipped = {file["path"] for file in record["files"] if file["status"] == "skipped"}
    changes = applied(clone, commit, task / "solution/solution.patch", scratch / task.name)
    oracle = importlib.import_module("tests.oracle")
    expected = {
        path: oracle.difference(before, after)
        for path, before, after in changes
        if path.endswith(".py") and path not in skipped
    }
    found = {
        file["path"]: (file["added"], file["removed"])
        for file in record["files"]
        if file["path"] not in skipped
    }
    totals = tuple(map(sum, zip(*expected.values(), strict=True))) or (None, None)
    status = "measured" if expected else "out_of_scope"
    equal: bool = (found, record["status"], record["added"], record["removed"]) == (expected, status, *totals)
    if not equal:
        print(f"{task.name}: {record['status']} {found}, but expected {expected}")
    return equal


def applied(clone: Path, commit: str, patch: Path, work: Path) -> Iterator[tuple[str, bytes, bytes]]:
    """Each file that git changes for `patch`, before and after. Nothing is written to `clone`."""
    git(work.parent, "init", "--quiet", work.name)
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (work / ".git/objects/info/alternates").write_bytes(objects)
    git(work, "read-tree", commit)
    git(work, "apply", "--cached", str(patch.resolve()))
    changes = git(work, "diff", "--cached", "--raw", "--no-abbrev", "--find-renames", commit)
    for line in changes.decode().splitlines():
        entry, *_, path = line.split("\t")
        before, after = (
            git(work, "cat-file", "blob", blob) if int(blob, 16) else b"" for blob in entry.split()[2:4]
        )
        yield path, before, after


def git(folder: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", str(folder), *arguments], check=True, capture_output=True).stdout


if __name__ == "__main__":
    sys.exit(main())
