"""From a patch and the base that it applies to, to the versions of the files in scope."""

import functools
from collections.abc import Callable, Iterable

from parsimony_ts._measure.changes import (
    MIB,
    Change,
    ChangedFile,
    EditedFile,
    FailedFile,
    Settings,
    SkippedFile,
)
from parsimony_ts._measure.limits import over_bytes
from parsimony_ts._measure.scope import (
    markers_around,
    scope_for,
    too_large,
    with_environments,
    with_languages,
)
from parsimony_ts._patch import NotApplied, Repairs
from parsimony_ts._patch.extra_folder import other_reading, without_extra_folder
from parsimony_ts._patch.histories import History, Read, possible_reads, trace
from parsimony_ts._patch.hunks import lacks_edits_at_end
from parsimony_ts._patch.names import leaves_repository
from parsimony_ts._patch.sections import Section, read_sections
from parsimony_ts._records import Note, printable

_CUT_OFF = "its last hunk lacks lines that it announces: the patch may be cut off, and edits may be missing"


def change_from_patch(
    patch: bytes | None, read: Read, settings: Settings, held: Callable[[], Iterable[str]] = list
) -> Change:
    """`read` gives a path's content in the base, or None, and `held` all its paths. They may raise."""
    if refusal := _refusal(patch, settings):
        return refusal
    repairs: Repairs = {}
    try:
        sections = read_sections(patch or b"", repairs)
    except NotApplied as error:
        return Change(status="not_applied", message=printable(str(error)))

    @functools.cache
    def base(path: str | None) -> bytes | None:
        """Each file is read once, and never from outside the repository."""
        return None if path is None or leaves_repository(path) else read(path)

    def exists(path: str) -> bool:
        return base(path) is not None

    sections = without_extra_folder(sections, exists, scope_for(settings).counts, repairs)
    paths = _paths(sections)
    settings = with_environments(settings, paths, exists, paths.__contains__)
    settings = with_languages(settings, (section.new_path for section in sections), held)
    scope = scope_for(settings)
    histories = trace(sections, exists, scope.counts)
    files = []
    notes = _notes(None, repairs)
    cut_off = lacks_edits_at_end(sections[-1].body)
    for history in histories:
        repairs = {}
        file = _changed_file(history, base, settings, repairs)
        if not isinstance(file, EditedFile):
            repairs = {}
        elif file.before is None and file.after is None:  # created, and deleted again
            continue
        # Also for a skipped file, since files that count may have come after it.
        if cut_off and history.sections and history.sections[-1] is sections[-1]:
            repairs["recounted"] = _CUT_OFF
        notes += _notes(printable(file.path), repairs)
        files.append(file)
    return Change(tuple(files), (*notes, *scope.notes(files)))


def paths_to_read(patch: bytes | None, settings: Settings) -> set[str]:
    """Every path that `change_from_patch` may ask for, so that they can be fetched together."""
    if _refusal(patch, settings):
        return set()
    try:
        sections = read_sections(patch or b"", {})
    except NotApplied:
        return set()
    counts = scope_for(settings).counts
    paths, others = other_reading(sections, counts)
    for reading in (sections, others):
        paths.update(possible_reads(reading, counts), markers_around(filter(counts, _paths(reading))))
    return {path for path in paths if not leaves_repository(path)}


def _paths(sections: list[Section]) -> set[str]:
    return {path for section in sections for path in (section.source, *section.paths) if path}


def oversized(settings: Settings) -> Change:
    return Change(
        status="too_large", message=f"the patch is over the limit of {settings.max_patch_bytes:,} bytes"
    )


def _refusal(patch: bytes | None, settings: Settings) -> Change | None:
    if patch and len(patch) > settings.max_patch_bytes:
        return oversized(settings)
    return Change(status="empty") if not patch or patch.isspace() else None


class _TooLarge(Exception):
    """A version after that is known to be over the limit without being built."""


def _changed_file(
    history: History, base: Callable[[str | None], bytes | None], settings: Settings, repairs: Repairs
) -> ChangedFile:
    scope, limit = scope_for(settings), settings.max_file_bytes
    if history.is_link:
        return SkippedFile(history.path, scope.others or "symlink", history.new)

    def read_after() -> bytes | None:
        # Two versions within the limit cannot make a longer section, marks and headers included.
        too_long = any(len(section.body) > 6 * limit + MIB for section in history.sections)
        if too_long or len(base(history.origin) or b"") > limit:
            raise _TooLarge
        return history.replay(base, repairs)

    try:
        return scope.select(
            history.path, history.old_path, lambda: base(history.old_path), read_after, new=history.new
        )
    except NotApplied as error:
        return FailedFile(history.path, "not_applied", printable(str(error)))
    except _TooLarge:
        return too_large(history.path, "after", over_bytes(limit))


def _notes(path: str | None, repairs: Repairs) -> list[Note]:
    return [Note(code, path, message) for code, message in repairs.items()]
