"""Files to their versions and edit scripts, with the engines and caches that make doing so again cheap."""

import functools
import os
import pkgutil
import threading
from pathlib import Path

import msgspec

from parsimony_ts._errors import RejectedError
from parsimony_ts._installation import QUERIES
from parsimony_ts._languages import BY_SUFFIX
from parsimony_ts._lru import Lru
from parsimony_ts._measure.changes import MIB, EditedFile
from parsimony_ts._measure.script import Script
from parsimony_ts._records import printable
from parsimony_ts._syntax import counters
from parsimony_ts._syntax.grammars import Grammar
from parsimony_ts._syntax.versions import Engine, Version, Versions

# The caches of all workers together stay near the first figure, and those of one near the second.
_SHARED_MEMORY = 1024 * MIB
_PROCESS_MEMORY = 384 * MIB
_STEP_BYTES = 200


class Measurer:
    """Versions count their units only when asked, so hold `lock` for as long as one is in use."""

    def __init__(self, memory: int) -> None:
        self.lock = threading.Lock()
        self._memory = memory
        self._versions = Versions(memory - memory // 8)
        self._latest: Lru[tuple[str, str], Version] = Lru(memory // 16)
        # Attempts at a task often make the same edit, and a review follows the measurement of a save.
        self._scripts: Lru[EditedFile, Script] = Lru(memory // 16)
        self._engines: dict[tuple[str, str], Engine] = {}
        self.engine = functools.cache(self._load)

    def read(self, suffix: str, source: bytes | None) -> Version:
        return self._versions.read(self.engine(suffix), source) if source else self.engine(suffix).parse(b"")

    def script(self, file: EditedFile, *, live: bool = False) -> Script:
        """A `live` file keeps changing, so its tree is edited from the version last seen at its path."""
        if script := self._scripts.get(file):
            counters["tree_hits"] += 1
            return script
        (old_suffix, suffix), which = file.suffixes, "before"
        try:
            before = self.read(old_suffix, file.before)
            which, engine = "after", self.engine(suffix)
            latest = self._latest.get((file.path, suffix)) if live else None
            earlier = latest or (before if file.before and old_suffix == suffix else None)
            if earlier and file.after:
                counters["incremental_parses"] += 1
                after = engine.parse(file.after, earlier)
            else:
                after = self.read(suffix, file.after)
            if live and file.after:
                self._latest.put((file.path, suffix), after, engine.weight * len(file.after))
            which = "before or after"
            script = Script(printable(file.path), before, after)
        except RejectedError as error:
            error.side = which if not error.version else "before" if error.version is before else "after"
            raise
        size = (engine.weight + 1) * max(len(file.before or b""), len(file.after or b""))
        self._scripts.put(file, script, size + _STEP_BYTES * (script.added + script.removed))
        return script

    def _load(self, suffix: str) -> Engine:
        """A grammar is loaded only when a file needs it, and once for all suffixes of one dialect."""
        language = BY_SUFFIX[suffix]
        dialect = language.dialects.get(suffix, {})
        if (key := (language.name, repr(dialect))) not in self._engines:
            grammar = msgspec.convert(language.grammar | dialect, Grammar)
            self._engines[key] = pkgutil.resolve_name(language.engine)(
                grammar, Path(QUERIES, language.name), self._memory
            )
        return self._engines[key]


_measurer = Measurer(min(_PROCESS_MEMORY, _SHARED_MEMORY // ((os.cpu_count() or 1) + 1)))
# A fork waits for other threads to finish, so that the child gets whole caches and a free lock.
os.register_at_fork(
    before=_measurer.lock.acquire,
    after_in_parent=_measurer.lock.release,
    after_in_child=_measurer.lock.release,
)


def process_measurer() -> Measurer:
    return _measurer
