"""Every test gets a private home, and so a private daemon, and can reach no host but this one.

`cli` shares one daemon among the tests of a session. `fresh_cli` has an empty home of the test's own.
"""

import gc
import json
import os
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests import rpc
from tests.inline import run_inline

# A shell ignores Ctrl-C for a background job, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A proxy that nothing can listen on, for every host but loopback.
NO_NETWORK = {
    **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), "http://127.0.0.1:0"),
    **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1,localhost"),
}


@dataclass
class Cli:
    """Runs the real command, with `home` as its PARSIMONY_TS_HOME."""

    home: Path
    program: list = field(default_factory=lambda: list(rpc.COMMAND))
    inline: bool = False

    def environment(self, extra=None):
        return {**os.environ, "PARSIMONY_TS_HOME": str(self.home), **(extra or {})}

    def popen(self, *arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([*self.program, *map(str, arguments)], env=self.environment(env), **options)

    def __call__(self, *arguments, input=b"", status=None, env=None, **options):
        """The finished process, with its output as text. A traceback, or another `status`, fails."""
        if self.inline and not (input or env or options.keys() - {"cwd"}):
            done = run_inline(*arguments, **options)
        else:
            done = subprocess.run(
                [*self.program, *map(str, arguments)],
                input=input.encode() if isinstance(input, str) else input,
                env=self.environment(env),
                capture_output=True,
                timeout=120,
                **options,
            )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert "internal error" not in done.stderr.lower(), done.stderr
        assert status in (None, done.returncode), (done.returncode, done.stdout, done.stderr)
        return done

    def json(self, *arguments, status=0, **options):
        return json.loads(self(*arguments, "--json", status=status, **options).stdout)

    def stop_daemon(self):
        """Over the socket, which is quicker than the command."""
        with (
            suppress(FileNotFoundError, ConnectionError),
            rpc.Connection(rpc.socket_path(self.home)) as daemon,
        ):
            daemon.send("stop")
            list(daemon.messages)


def pytest_collection_finish():
    """Or each full garbage collection would walk every test and library that is loaded."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def cli(tmp_path_factory):
    """The command. Its home is this process's too, so `Client` and `rpc` reach the same daemon."""
    command = Cli(tmp_path_factory.mktemp("home"))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ALL_PROXY", "all_proxy", "FORCE_COLOR", "PYTHONDONTWRITEBYTECODE"):
            patch.delenv(name, raising=False)
        for name, value in command.environment(NO_NETWORK).items():
            patch.setenv(name, value)
        # So that a daemon goes even if the tests are killed.
        patch.setenv("PARSIMONY_TS_IDLE_SECONDS", "300")
        yield command
        command.stop_daemon()


@pytest.fixture
def inline(cli, monkeypatch):
    """For tables of cases: `cli` starts no process unless it is given input, variables or pipes."""
    monkeypatch.setattr(cli, "inline", True)


@pytest.fixture
def fresh_cli(tmp_path_factory, monkeypatch):
    """The command with no daemon running and an empty cache. This process moves to that home too."""
    command = Cli(tmp_path_factory.mktemp("home"))
    monkeypatch.setenv("PARSIMONY_TS_HOME", str(command.home))
    yield command
    command.stop_daemon()


@pytest.fixture
def faulty_cli(fresh_cli, monkeypatch):
    """As `fresh_cli`, with the faults of faults/sitecustomize.py in its daemon and workers."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("faults")))
    return fresh_cli
