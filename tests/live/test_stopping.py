"""Ending `watch` from another thread, as `q` and a closed pipe do."""

import subprocess
import sys

from tests.processes import PATIENCE

# Taking the first signal by hand stands in for its coming just before a call blocks.
PROGRAM = """
import os, signal, threading
from parsimony_ts._cli.stopping import stop_at_sigterm, stop_main_thread

stop_at_sigterm()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
threading.Thread(target=stop_main_thread, daemon=True).start()
signal.sigwait([signal.SIGTERM])
try:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    os.read(os.pipe()[0], 1)
except KeyboardInterrupt:
    signal.raise_signal(signal.SIGTERM)
    print("cleaned up")
"""


def test_a_missed_signal_is_sent_again_and_a_later_one_does_no_harm():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.stdout, done.stderr) == ("cleaned up\n", "")
