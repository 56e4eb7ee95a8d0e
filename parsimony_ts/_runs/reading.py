"""What `score` reads: tasks and runs, from disk or by a published name."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from parsimony_ts._errors import InputError
from parsimony_ts._records import REFERENCE_RUN
from parsimony_ts._runs import fields
from parsimony_ts._runs.attempts import reference_attempts, run_attempts
from parsimony_ts._runs.harbor_tasks import read_harbor_tasks
from parsimony_ts._runs.local import read_local
from parsimony_ts._runs.model import Access, Attempt, RunOptions, TaskSet, Warn
from parsimony_ts._runs.naming import distinct_names, own_name
from parsimony_ts._runs.task_table import read_task_table


def read_tasks(name_or_path: str, access: Access) -> TaskSet:
    path = _existing(name_or_path, access)
    return read_harbor_tasks(path) if path.is_dir() else read_task_table(path)


def read_attempts(
    runs: Sequence[str], tasks: TaskSet, options: RunOptions, access: Access, warn: Warn
) -> Iterator[Attempt]:
    """Every attempt, run by run as given and then the reference fixes. One run is in memory at a time."""
    paths = list({os.path.realpath(path): path for path in (_existing(run, access) for run in runs)}.values())
    names = distinct_names(paths, ())
    for path in paths:
        name = fields.label(options.name) or names[path]
        if name == REFERENCE_RUN or (options.name and len(paths) > 1):
            raise InputError("--name takes one run")
        if names[path] != own_name(path):
            warn(f"{path}: named {name}")
        for run in read_local(path, tasks, options, access.cwd, warn):
            yield from run_attempts(f"{name}/{run.part}" if run.part else name, run, tasks, options, warn)
    yield from reference_attempts(tasks, options)


def _existing(argument: str, access: Access) -> Path:
    path = access.cwd / argument
    if not os.path.exists(path):
        raise InputError(f"{path}: no such file or folder")
    return path
