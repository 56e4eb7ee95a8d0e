"""A cache bounded by bytes. cachetools has one, but its look-up costs as much as counting a name."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_ENTRY_BYTES = 350


class Lru(Generic[Key, Value]):
    """Forgets the least recently used entries once their stated sizes pass `limit`. Not thread-safe."""

    def __init__(self, limit: int) -> None:
        self._entries: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._limit = limit
        self.size = 0

    def get(self, key: Key) -> Value | None:
        entry = self._entries.get(key)
        if entry is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def put(self, key: Key, value: Value, size: int) -> None:
        size += _ENTRY_BYTES
        if size > self._limit:
            return
        self.size += size - self._entries.pop(key, (value, 0))[1]
        self._entries[key] = (value, size)
        while self.size > self._limit:
            self.size -= self._entries.popitem(last=False)[1][1]
