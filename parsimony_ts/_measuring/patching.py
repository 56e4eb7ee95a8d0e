"""From a patch and the base that it applies to, to the versions of the files in scope."""

from parsimony_ts._measuring.changes import (
    MIB,
    Change,
    ChangedFile,
    EditedFile,
    FailedFile,
    Settings,
    SkippedFile,
)
from parsimony_ts._measuring.scope import scope_for
from parsimony_ts._patches import NotApplied, Repairs
from parsimony_ts._patches.histories import History, Read, trace
from parsimony_ts._patches.names import leaves_repository
from parsimony_ts._patches.sections import read_sections
from parsimony_ts._records import Note, printable
from parsimony_ts._syntax.python.scope import OTHER_LANGUAGE


def change_from_patch(patch: bytes | None, read: Read, settings: Settings) -> Change:
    """`read` gives a path's content in the base, or None. What it raises is passed on."""
    if refusal := _refusal(patch, settings):
        return refusal
    base = _Base(read)
    repairs: Repairs = {}
    try:
        histories = _histories(patch or b"", base, settings, repairs)
    except NotApplied as error:
        return Change(status="not_applied", message=printable(str(error)))
    files = []
    notes = _notes(None, repairs)
    for history in histories:
        repairs = {}
        file = _changed_file(history, base, settings, repairs)
        if isinstance(file, EditedFile):
            if file.before is None and file.after is None:  # created, and deleted again
                continue
            notes += _notes(printable(file.path), repairs)
        files.append(file)
    return Change(tuple(files), tuple(notes))


def paths_to_read(patch: bytes | None, settings: Settings) -> set[str]:
    """Every path that `change_from_patch` may ask for, so that they can be fetched together."""
    base = _Base(lambda path: None)
    try:
        histories = [] if _refusal(patch, settings) else _histories(patch or b"", base, settings, {})
    except NotApplied:
        return set()
    scope = scope_for(settings)
    for history in histories:
        if not history.is_link and not scope.pair_reason(history.path, history.old_path, new=history.new):
            for path in filter(None, [history.origin, *history.claims]):
                base.read(path)
    return set(base.seen)


class _Base:
    """The files before the patch, each read once, and never from outside the repository."""

    def __init__(self, read: Read) -> None:
        self._read = read
        self.seen: dict[str, bytes | None] = {}

    def read(self, path: str | None) -> bytes | None:
        if path is None or leaves_repository(path):
            return None
        if path not in self.seen:
            self.seen[path] = self._read(path)
        return self.seen[path]


def _refusal(patch: bytes | None, settings: Settings) -> Change | None:
    if patch and len(patch) > settings.max_patch_bytes:
        message = f"the patch is over the limit of {settings.max_patch_bytes:,} bytes"
        return Change(status="too_large", message=message)
    return Change(status="empty") if not patch or patch.isspace() else None


def _histories(patch: bytes, base: _Base, settings: Settings, repairs: Repairs) -> list[History]:
    scope = scope_for(settings)
    return trace(
        read_sections(patch, repairs),
        exists=lambda path: base.read(path) is not None,
        matters=lambda path: scope.skip_reason(path) is None,
    )


class _TooLarge(Exception):
    """A version after that is known to be over the limit without being built."""


def _changed_file(history: History, base: _Base, settings: Settings, repairs: Repairs) -> ChangedFile:
    if history.is_link:
        return SkippedFile(history.path, OTHER_LANGUAGE, history.new)
    limit = settings.max_file_bytes

    def read_after() -> bytes | None:
        # Two versions within the limit cannot make a longer section, marks and headers included.
        too_long = any(len(section.body) > 6 * limit + MIB for section in history.sections)
        if too_long or len(base.read(history.origin) or b"") > limit:
            raise _TooLarge
        return history.replay(base.read, repairs)

    scope = scope_for(settings)
    try:
        return scope.select(
            history.path, history.old_path, lambda: base.read(history.old_path), read_after, new=history.new
        )
    except NotApplied as error:
        return FailedFile(history.path, "not_applied", printable(str(error)))
    except _TooLarge:
        return scope.too_large(history.path, "after")


def _notes(path: str | None, repairs: Repairs) -> list[Note]:
    return [Note(code, path, message) for code, message in repairs.items()]
