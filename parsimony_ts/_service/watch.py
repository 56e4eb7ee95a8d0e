"""`watch`: the measurement, as a notification at once and after each change, until the client goes."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from parsimony_ts._live.clone import Clone, find_clone
from parsimony_ts._live.settings import ProjectSettings
from parsimony_ts._live.sides import base_at, require_working_tree
from parsimony_ts._live.watching import Watch
from parsimony_ts._measuring.changes import Settings
from parsimony_ts._measuring.scope import scope_for
from parsimony_ts._records import printable
from parsimony_ts._service.context import Context
from parsimony_ts._service.diff import RepositoryRequest

_Key = tuple[Clone, str | None, ProjectSettings, bool]
_watches: dict[_Key, Watch] = {}
_clients: Counter[_Key] = Counter()
_lock = threading.Lock()


class WatchRequest(RepositoryRequest, frozen=True, kw_only=True):
    """`details` adds `functions`, `repo` and `base` to each measurement."""

    base: str | None = None
    poll: bool = False
    details: bool = False


def watch(request: WatchRequest, context: Context) -> None:
    clone = find_clone(context.path(request.repo or "."))
    require_working_tree(clone)
    scope_for(Settings(request.include, request.exclude))  # a bad pattern among the flags will never mend
    commit = clone.resolve(request.base)
    sent = warned = None
    with _shared((clone, commit, request.flags, request.poll)) as shared:
        for reading in shared.readings(context.run, context.cancelled):
            if warned != shared.warning:
                warned = shared.warning
                context.notify("warning", {"message": warned})
            shown = (reading.measurement, reading.budget, request.details and reading.functions)
            if sent != shown:
                sent, fields = shown, reading.to_dict()
                if request.details:
                    functions = msgspec.to_builtins(reading.functions)
                    fields.update(functions=functions, repo=printable(str(clone.root)), base=commit)
                context.notify("watch", fields)


@contextmanager
def _shared(key: _Key) -> Iterator[Watch]:
    """One watch for all who ask the same. It ends with the last of them."""
    clone, commit, flags, poll = key
    base = base_at(clone, commit)
    with _lock:
        if key not in _watches:
            _watches[key] = Watch(clone, base, flags, poll=poll)
        _clients[key] += 1
    try:
        yield _watches[key]
    finally:
        with _lock:
            _clients[key] -= 1
            if not _clients[key]:
                del _clients[key]
                _watches.pop(key).close()
