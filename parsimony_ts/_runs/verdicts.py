"""Which tasks a run solved, from the best source that it has."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from parsimony_ts._errors import InputError
from parsimony_ts._records import printable
from parsimony_ts._runs import fields
from parsimony_ts._runs.files import find_file, listing
from parsimony_ts._runs.model import Verdicts, Warn
from parsimony_ts._runs.patch_folders import log_folders
from parsimony_ts._text import opening, read_json, shown

RESULTS = "results/results.json"
DETAILS = "per_instance_details.json"

_JSON_NAME = re.compile(r".*(?<!\.traj)\.json(\.gz)?", re.IGNORECASE)
_REPORT_FIELD = re.compile(r'"(total_instances|(resolved|unresolved|completed|submitted)_(ids|instances))"')
_SHORTEST_REPORT = 40  # characters by which a report has shown what it is
_BULKY_FOLDERS = ("logs", "trajs")


def find_verdicts(folder: Path, tasks: Collection[str], warn: Warn) -> Verdicts | None:
    """Lesser sources are not read where there is a better one."""
    if file := find_file(folder, RESULTS, DETAILS):
        return read_verdicts(file)
    sources = _reports(folder, tasks, warn) or log_folders(folder, "report.json")
    found = [read_verdicts(source) for source in sources]
    if len({verdicts.resolved for verdicts in found}) > 1:
        names = fields.some([str(source.relative_to(folder)) for source in sources])
        raise InputError(f"{folder}: its verdicts disagree ({names}); choose with --verdicts")
    return found[0] if found else None


def read_verdicts(path: Path) -> Verdicts:
    """Verdicts from any one source: a file, or a folder of `<task>/report.json`."""
    if path.is_dir():
        return _from_logs(path)
    place = str(path)
    document = fields.as_row(read_json(path), place)
    for key in ("resolved_ids", "resolved"):  # beside `resolved_ids`, `resolved` is their number
        if key in document:
            return Verdicts(_ids(document, key, place), _ids(document, "unresolved_ids", place))
    if not any(isinstance(entry, dict) and "resolved" in entry for entry in document.values()):
        raise InputError(f"{path}: holds no verdicts (`resolved`, `resolved_ids`, or `resolved` by task)")
    solved = (task for task, entry in document.items() if _resolved(entry, f"{place}, entry {task!r}"))
    return Verdicts(frozenset(task.strip() for task in solved))


def read_costs(file: Path | None) -> dict[str, float]:
    """USD by task, from `per_instance_details.json`."""
    details = fields.as_row(read_json(file), str(file)) if file else {}
    return {
        task.strip(): cost
        for task, entry in details.items()
        if (cost := fields.amount(fields.dig(entry, "cost"), "cost", f"{file}, entry {task!r}")) is not None
    }


def _reports(folder: Path, tasks: Collection[str], warn: Warn) -> list[Path]:
    """The harness's and sb-cli's reports, which go by any name, in `folder` or one level down."""
    names = [name for name in listing(folder).folders if name not in tasks and name not in _BULKY_FOLDERS]
    places = [folder, *(folder / name for name in names)]
    files = [place / name for place in places for name in listing(place).files if _JSON_NAME.fullmatch(name)]
    return [file for file in files if _is_report(file, warn)]


def _is_report(file: Path, warn: Warn) -> bool:
    start = opening(file)
    if not _REPORT_FIELD.search(start):
        if len(start) < _SHORTEST_REPORT and not start.rstrip().endswith(("}", "]")):
            warn(f"{file}: ignored, since it is empty or cut off")
        return False
    document = read_json(file)  # a report that is cut off stops the run here
    return isinstance(document, dict) and "resolved_ids" in document


def from_reports(reports: Mapping[str, Path]) -> Verdicts:
    """The verdicts in each task's own `report.json`."""
    resolved = set()
    for task, file in reports.items():
        report = fields.as_row(read_json(file), str(file))
        if _resolved(report.get(task, report), str(file)):
            resolved.add(printable(task))
    return Verdicts(frozenset(resolved))


def _from_logs(logs: Path) -> Verdicts:
    tasks = listing(logs).folders
    reports = {task: file for task in tasks if (file := find_file(logs / task, "report.json"))}
    if not reports:
        raise InputError(f"{logs}: holds no <task>/report.json")
    return from_reports(reports)


def _resolved(entry: Any, place: str) -> bool:
    if entry and "resolved" not in fields.as_row(entry, place):
        raise InputError(f"{place}: has no `resolved` for this task")
    return bool(fields.truth(fields.dig(entry, "resolved"), "resolved", place))


def _ids(document: fields.Row, key: str, place: str) -> frozenset[str]:
    ids = document.get(key, [])
    if not isinstance(ids, list):
        raise InputError(f"{place}: `{key}` should be a list of task ids, not {shown(ids)}")
    return frozenset(fields.identifier(task, key, place) for task in ids)
