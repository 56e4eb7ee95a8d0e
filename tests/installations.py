"""A second installation of the product, which a test may alter."""

import shutil
from pathlib import Path

import parsimony_ts


def install_copy(folder):
    """The environment in which the command runs from a copy in `folder`."""
    package = Path(parsimony_ts.__file__).parent
    # Not the bytecode that another process is still writing.
    shutil.copytree(package, folder / "parsimony_ts", ignore=shutil.ignore_patterns("*.pyc.*"))
    if not (package / "_queries").exists():
        shutil.copytree(package.parent / "queries", folder / "queries")
    return {"PYTHONPATH": str(folder)}


def append(file, text):
    file.write_text(file.read_text() + text)
