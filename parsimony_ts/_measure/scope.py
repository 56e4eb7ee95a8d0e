"""Which changed files count, and why the others do not."""

import fnmatch
import functools
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from parsimony_ts._errors import InputError, MissingSource
from parsimony_ts._languages import DEFAULT, KNOWN, SUPPORTED, language_of, suffix_of
from parsimony_ts._measure.changes import (
    IGNORE_FILE,
    SETTINGS_FILES,
    Change,
    ChangedFile,
    EditedFile,
    FailedFile,
    Settings,
    SkippedFile,
    WideChange,
)
from parsimony_ts._measure.limits import excess
from parsimony_ts._records import NOT_REVIEWED, Note, printable

Reader = Callable[[], bytes | None]

_HEADER_LINES = 20
# With more skipped files of code than this, as in a whole virtual environment, a review leaves them unread.
_MOST_UNCOUNTED = 500
# A folder that holds one of these is a virtual environment, whatever its name.
_MARKERS = ("pyvenv.cfg", "conda-meta/history")
_DEEPEST_ENVIRONMENT = 32  # or a path's cost would grow with the square of its length


def markers_around(paths: Iterable[str]) -> dict[str, str]:
    """Each file that would put one of `paths` in a virtual environment, with its folder. Never the root."""
    return {folder + name: folder for folder in _folders_around(paths) for name in _MARKERS}


def _folders_around(paths: Iterable[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths} - {""}
    names = (parent.split("/")[:_DEEPEST_ENVIRONMENT] for parent in parents)
    return {folder for each in names for folder in itertools.accumulate(f"{name}/" for name in each)}


def with_environments(
    settings: Settings,
    changed: Iterable[str],
    is_old: Callable[[str], bool],
    is_new: Callable[[str], bool],
) -> Settings:
    """Find the virtual environments around the `changed` paths, by the files that were there or now are.

    A change cannot hide its edits by adding a marker: a new one holds only over files that are all new.
    """
    paths = list(filter(scope_for(settings).counts, changed))
    markers = markers_around(paths)
    found = {folder for marker, folder in markers.items() if is_old(marker)}
    if new := {folder for marker, folder in markers.items() if is_new(marker)}:
        found |= new - _folders_around(filter(is_old, paths))
    return replace(settings, environments=tuple(sorted(map(str.lower, found)))) if found else settings


def with_languages(settings: Settings, changed: Iterable[str], held: Callable[[], Iterable[str]]) -> Settings:
    """Choose the languages, if the user has not: the default one alone if it has code in scope, else all.

    `held` gives the paths that are there beside the `changed` ones. It is called only if it can matter.
    """
    if settings.languages:
        return settings
    alone, paths = replace(settings, languages=(DEFAULT.name,), by_default=True), list(changed)
    counts = scope_for(alone).counts
    if all(language_of(path) in (None, DEFAULT) for path in paths) or any(map(counts, paths)):
        return alone
    return alone if any(map(counts, held())) else replace(settings, languages=SUPPORTED)


def widened(build: Callable[[Settings], Change], settings: Settings) -> WideChange:
    """`build` gives the change under some settings."""
    counted = build(settings)
    wanted = sum(
        isinstance(file, SkippedFile) and bool(language_of(file.path) or _sets_rules(file.path))
        for file in counted.files
    )
    if not 0 < wanted <= _MOST_UNCOUNTED:
        return WideChange(counted, counted.files, settings)
    try:
        return WideChange(counted, build(without_rules(settings)).files, settings)
    except MissingSource as fault:
        note = Note(NOT_REVIEWED, None, f"the skipped files were not read: {fault}")
        return WideChange(replace(counted, notes=(*counted.notes, note)), counted.files, settings)


def without_rules(settings: Settings) -> Settings:
    return replace(settings, whole=True, exclude=(), languages=tuple(KNOWN), by_default=False)


def _sets_rules(path: str) -> bool:
    return path in SETTINGS_FILES or path.rpartition("/")[2] == IGNORE_FILE


class Scope:
    """The default rules under a user's patterns: `exclude` outranks `include`, which outranks the rules."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._languages = {
            suffix: KNOWN[name] for name in settings.languages or SUPPORTED for suffix in KNOWN[name].suffixes
        }
        self._environments = set(settings.environments)
        self._included = bool if settings.whole else _matcher("include", settings.include)
        self._excluded = _matcher("exclude", settings.exclude)
        # The reason that one of the languages has always given for whatever is not its code.
        self.others = next(filter(None, (language.others for language in self._languages.values())), None)
        self.counts = functools.lru_cache(1 << 15)(lambda path: self.skip_reason(path) is None)

    def skip_reason(self, path: str, *, new: bool = False) -> str | None:
        """Why a file does not count, as far as its path tells. `new` says that the change creates it."""
        spelled, path, language = path, path.lower(), self._languages.get(suffix_of(path))
        if language is None:
            return None if self._settings.whole and _sets_rules(path) else self.others or "other_language"
        if self._excluded(path):
            return "excluded"
        if self._included(path):
            return None
        if reason := _default_reason(language.name, spelled):
            return reason
        if self._environments and self._environments & _folders_around([path]):
            return "vendored"
        return (
            "scratch"
            if new and self._settings.skip_scratch and language.scratch and "/" not in path
            else None
        )

    def uncounted_language(self, path: str) -> str | None:
        """That of a skipped file that would count, but for the default choice or for lack of support."""
        language, settings = language_of(path), self._settings
        if language and (settings.by_default or settings.languages == SUPPORTED):
            return (
                language.name if scope_for(replace(settings, languages=tuple(KNOWN))).counts(path) else None
            )
        return None

    def pair_reason(self, path: str, old_path: str | None, *, new: bool) -> str | None:
        """The same for a file that may have been renamed: it counts if either of its paths does."""
        if old_path is not None and self.counts(old_path):
            return None
        return self.skip_reason(path, new=new)

    def select(
        self, path: str, old_path: str | None, read_before: Reader, read_after: Reader, *, new: bool
    ) -> ChangedFile:
        """Apply every rule to one changed file, reading no more of it than is needed."""
        old_path = None if old_path == path else old_path
        if reason := self.pair_reason(path, old_path, new=new):
            return SkippedFile(path, reason, new, self.uncounted_language(path))
        # A file that was renamed to or from something else is read in the language of its counted side.
        suffixes = [
            suffix for suffix in map(suffix_of, (old_path or path, path)) if suffix in self._languages
        ]
        before = read_before()
        if not suffixes:
            return EditedFile(path, before, read_after(), ("", ""), old_path)
        header = self._languages[suffixes[0]].generated_header
        if _is_generated(header, before or b"") and not self._included(path.lower()):
            return SkippedFile(path, "generated", new)
        if why := excess(before or b"", self._settings.max_file_bytes):
            return too_large(path, "before", why)
        after = read_after()
        if why := excess(after or b"", self._settings.max_file_bytes):
            return too_large(path, "after", why)
        return EditedFile(path, before, after, (suffixes[0], suffixes[-1]), old_path)

    def notes(self, files: Iterable[ChangedFile]) -> list[Note]:
        """A note for each counted file that was renamed to a skipped path."""
        return [
            Note(
                "moved_out_of_scope",
                printable(file.path),
                printable(f"renamed from {file.old_path} to a path that is skipped ({reason})"),
            )
            for file in files
            if isinstance(file, EditedFile) and file.old_path and (reason := self.skip_reason(file.path))
        ]


@functools.lru_cache(8)  # The attempts at one task come together, with the same bases.
def _is_generated(header: str, source: bytes) -> bool:
    return bool(re.search(header.encode(), b"\n".join(source.split(b"\n", _HEADER_LINES)[:_HEADER_LINES])))


def too_large(path: str, version: str, why: str) -> FailedFile:
    return FailedFile(path, "too_large", f"the version {version} {why}")


@functools.lru_cache(64)
def scope_for(settings: Settings) -> Scope:
    return Scope(settings)


@functools.lru_cache(1 << 14)
def _default_reason(language: str, path: str) -> str | None:
    product = re.match(KNOWN[language].product_folders, path, re.IGNORECASE)
    rest = "/" + path[product.end() if product else 0 :]
    return next((reason for reason, rule in _rules(language).items() if rule.search(rest)), None)


@functools.cache
def _rules(language: str) -> dict[str, re.Pattern[str]]:
    """For each reason, what finds its folders and names in a path that is given a leading slash."""

    def expression(pattern: str) -> str:
        if pattern.endswith("/"):
            found = ("^" if pattern.startswith("/") else "/") + re.escape(pattern).replace(r"\*", "[^/]*")
        else:
            found = rf"/(?=(?:[^/]*/){{{pattern.count('/')}}}[^/]*\Z){fnmatch.translate(pattern)}"
        return f"(?i:{found})" if pattern.islower() else found

    skip = KNOWN[language].skip
    return {reason: re.compile("|".join(map(expression, patterns))) for reason, patterns in skip.items()}


def _matcher(option: str, patterns: tuple[str, ...]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    import pathspec  # slow to import, and seldom needed

    try:
        return pathspec.GitIgnoreSpec.from_lines(pattern.lower() for pattern in patterns).match_file
    except (ValueError, re.error) as error:
        raise InputError(f"bad {option} pattern in {list(patterns)}: {error}") from None
