"""`explain`: where the units of a `diff`, or of a patch, went."""

import functools
from pathlib import Path
from typing import Any

from parsimony_ts._errors import InputError
from parsimony_ts._live.tally import with_zeros
from parsimony_ts._measuring.changes import Change, Settings
from parsimony_ts._records import Explanation
from parsimony_ts._service.context import Context
from parsimony_ts._service.diff import DiffRequest, comparison_for
from parsimony_ts._service.measure import _around, _read_patch
from parsimony_ts._service.requests import Request, Size, as_bytes
from parsimony_ts._sources import MissingSource
from parsimony_ts._sources.folder import folder_reader
from parsimony_ts._sources.repository import open_repository


class ExplainRequest(DiffRequest, frozen=True, kw_only=True):
    """With a patch, `revision` is the commit that it applies to."""

    patch: Any = None
    patch_file: str | None = None
    max_patch_bytes: Size = Settings().max_patch_bytes


def explain(request: ExplainRequest, context: Context) -> Explanation:
    try:
        if request.patch is not None or request.patch_file is not None:
            return _of_patch(request, context)
        comparison = comparison_for(request, context)
        return with_zeros(context.run(_explain, comparison.change(), key=comparison.key))
    except MissingSource as fault:
        return Explanation("missing_source", message=str(fault))


def _of_patch(request: ExplainRequest, context: Context) -> Explanation:
    """By the same rules as `measure`, so that it explains that very number."""
    if request.staged or ".." in (request.revision or ""):
        raise InputError(
            "A patch applies to one commit or to the files as they are: not to the index or a range."
        )
    patch = context.path(request.patch_file) if request.patch_file else as_bytes("patch", request.patch)
    repo = _around(context.path(".")) if request.repo is None else context.path(request.repo)
    if not repo.is_dir():
        raise InputError(f"{repo}: no such folder (--repo)")
    settings = Request(
        include=request.include,
        exclude=request.exclude,
        max_file_bytes=request.max_file_bytes or Settings().max_file_bytes,
        max_patch_bytes=request.max_patch_bytes,
    ).settings()
    return context.run(_explain_patch, patch, repo, request.revision, settings, key=str(repo))


def _explain_patch(given: bytes | Path, repo: Path, base: str | None, settings: Settings) -> Explanation:
    from parsimony_ts._measuring.patching import change_from_patch

    patch = _read_patch(given, settings.max_patch_bytes)
    if patch is None:
        return Explanation(
            "too_large", message=f"the patch is over the limit of {settings.max_patch_bytes:,} bytes"
        )
    read = folder_reader(repo, settings.max_file_bytes)
    if base is not None:
        repository = open_repository(repo)
        read = functools.partial(repository.read, repository.resolve(base), limit=settings.max_file_bytes)
    return _explain(change_from_patch(patch, read, settings))


def _explain(change: Change) -> Explanation:
    from parsimony_ts._measuring.measurer import process_measurer

    return process_measurer().explain(change)
