"""A client of `watch` for tests, and the fresh `diff` that it has to settle on."""

import json
import queue
import threading
import time

from parsimony_ts._client import connect

PATIENCE = 30


def fresh_diff(folder, base):
    with connect() as connection:
        return connection.call("diff", {"repo": str(folder), "revision": base})


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Watcher:
    """Reads the lines of a real `watch --json`."""

    def __init__(self, cli, folder, *arguments):
        self.process = cli.popen("watch", "--json", "--repo", folder, *arguments)
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(
            target=lambda: [*map(self._lines.put, self.process.stdout)], daemon=True
        )
        self._reader.start()
        self.latest = self.next()

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self.process.terminate()
        self._reader.join()
        assert "Traceback" not in self.process.communicate()[1]

    def next(self):
        self.latest = json.loads(self._lines.get(timeout=PATIENCE))
        return self.latest

    def until(self, condition):
        while not (self._lines.empty() and condition(self.latest)):
            try:
                self.next()
            except queue.Empty:
                raise AssertionError(f"the watch stayed at {self.latest}") from None
        return self.latest
