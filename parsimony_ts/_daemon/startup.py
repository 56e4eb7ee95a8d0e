"""The first moments of a daemon: it listens before it loads anything, so that clients need not poll."""

import os
import sys

from parsimony_ts._daemon.address import Address
from parsimony_ts._daemon.log import open_log
from parsimony_ts._errors import ParsimonyError

_IDLE_VARIABLE = "PARSIMONY_TS_IDLE_SECONDS"
_IDLE_SECONDS = 4 * 3600.0


def main() -> None:
    """With the argument `foreground`, stay attached, log to standard error, and never leave for idleness."""
    foreground = sys.argv[1:] == ["foreground"]
    try:
        idle_seconds = float("inf") if foreground else _idle_seconds()
        log = None if foreground else open_log()
        address = Address()
    except (OSError, ParsimonyError) as fault:
        sys.exit(str(fault).removesuffix("."))
    if log is not None:
        if os.fork():
            os._exit(0)
        address.sign()
        os.dup2(log, sys.stderr.fileno())  # closing the pipe lets the client go on
        os.close(log)
    else:
        address.sign()
    from parsimony_ts._daemon.server import Server

    Server(address, idle_seconds).serve()
    # Threads that wait on vanished clients or on the network must not keep the process.
    os._exit(0)


def _idle_seconds() -> float:
    given = os.environ.get(_IDLE_VARIABLE)
    try:
        return max(float(given), 0.5) if given else _IDLE_SECONDS
    except ValueError:
        raise ParsimonyError(f"{_IDLE_VARIABLE} must be a number, not {given!r}") from None
