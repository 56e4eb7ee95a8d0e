"""The oracles for JavaScript and TypeScript: the real compiler and the real Prettier, in one Node process."""

import atexit
import fcntl
import functools
import json
import subprocess
from pathlib import Path

FOLDER = Path(__file__).with_name("node")


@functools.cache
def packages():
    """node_modules, installed by whichever test process comes first."""
    with open(FOLDER / "package.json") as manifest:
        fcntl.flock(manifest, fcntl.LOCK_EX)
        if not all(
            (FOLDER / "node_modules" / name).exists() for name in json.load(manifest)["devDependencies"]
        ):
            # From the registry, so not through the tests' dead proxy.
            install = ["npm", "install", "--no-audit", "--ignore-scripts", "--noproxy=*"]
            subprocess.run(install, cwd=FOLDER, check=True)
    return FOLDER / "node_modules"


@functools.cache
def _node():
    command = ["node", packages().parent / "oracle.mjs"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    atexit.register(process.communicate)
    return process


def _ask(*question):
    print(json.dumps(question), file=_node().stdin, flush=True)
    return json.loads(_node().stdout.readline())


def units(path, source):
    """None where the compiler finds a syntax error."""
    return _ask(path, source if isinstance(source, str) else source.decode(errors="replace"))


def formatted(path, text, options):
    return _ask(path, text, options)
