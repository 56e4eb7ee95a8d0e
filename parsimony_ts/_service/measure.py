"""`measure`: one patch against a commit, or against the files of a folder."""

import contextlib
import functools
from pathlib import Path
from typing import Any

from parsimony_ts import _paths
from parsimony_ts._errors import InputError
from parsimony_ts._measuring.changes import Settings
from parsimony_ts._records import Measurement, printable
from parsimony_ts._service.context import Context
from parsimony_ts._service.requests import Request, as_bytes
from parsimony_ts._workers.worker import WorkerLost


class MeasureRequest(Request, frozen=True, kw_only=True):
    patch: Any = None
    patch_file: str | None = None
    repo: str | None = None
    base: str | None = None


def measure(request: MeasureRequest, context: Context) -> Measurement:
    if request.patch is not None and request.patch_file is not None:
        raise InputError("measure: give `patch` or `patch_file`, not both")
    inline = as_bytes("patch", b"" if request.patch is None else request.patch)
    patch = inline if request.patch_file is None else context.path(request.patch_file)
    repo = _around(context.path(".")) if request.repo is None else context.path(request.repo)
    if not repo.is_dir():
        raise InputError(f"{repo}: no such folder (--repo)")
    try:
        measurement, cached = context.run(
            _measure, patch, repo, request.base, request.settings(), key=str(repo)
        )
    except WorkerLost as fault:
        return Measurement("error", message=str(fault))
    context.pool.add_result_hits(cached)
    return measurement


def _around(folder: Path) -> Path:
    """The top of the working tree that `folder` is in, or else the folder itself."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def _measure(
    given: bytes | Path, repo: Path, base: str | None, settings: Settings
) -> tuple[Measurement, bool]:
    """Runs in a worker, so that the daemon holds no large patch. Also says whether the cache answered."""
    from parsimony_ts._measuring.patching import change_from_patch
    from parsimony_ts._scoring.jobs import decode, measure_safely
    from parsimony_ts._sources.folder import folder_reader

    patch = _read_patch(given, settings.max_patch_bytes)
    if patch is None:
        message = f"the patch is over the limit of {settings.max_patch_bytes:,} bytes"
        return Measurement("too_large", message=message), False
    if base is not None:
        return _against_commit(patch, repo.resolve(), base, settings)
    read = folder_reader(repo, settings.max_file_bytes)
    return decode(measure_safely(lambda: change_from_patch(patch, read, settings))[0]), False


def _against_commit(patch: bytes, repo: Path, base: str, settings: Settings) -> tuple[Measurement, bool]:
    from parsimony_ts._measuring.patching import change_from_patch
    from parsimony_ts._scoring.cache import ResultCache, base_key, result_key
    from parsimony_ts._scoring.jobs import decode, measure_safely
    from parsimony_ts._sources import MissingSource
    from parsimony_ts._sources.repository import open_repository

    try:
        repository = open_repository(repo)
        commit = repository.resolve(base)
    except MissingSource as fault:
        return Measurement("missing_source", message=printable(str(fault))), False
    key = result_key(base_key(repo, commit, None, settings), patch)
    with contextlib.closing(ResultCache(_paths.cache_folder())) as cache:
        if result := cache.get(key):
            return decode(result), True
        read = functools.partial(repository.read, commit, limit=settings.max_file_bytes)
        result, lasting = measure_safely(lambda: change_from_patch(patch, read, settings))
        if lasting:
            cache.put([(key, result)])
    return decode(result), False


def _read_patch(given: bytes | Path, limit: int) -> bytes | None:
    """None for a file past the limit, which is not read at all."""
    from parsimony_ts._text import patch_bytes, read_patch_file

    if isinstance(given, bytes):
        return patch_bytes(given, "the patch")
    if given.exists() and not given.is_file():
        raise InputError(f"{given}: not a regular file")
    return None if given.exists() and given.stat().st_size > limit else read_patch_file(given)
