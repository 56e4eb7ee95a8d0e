"""The command, run in this process. Starting Python takes far longer than most commands do."""

import contextlib
import io
import os
import runpy
import subprocess
import sys
from unittest import mock

import pytest


def run_inline(*arguments, cwd=".", columns=None):
    """As `subprocess.run` with no input and with bytes captured. With `columns`, output is a terminal."""
    stdin, out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(3))
    out.isatty = lambda: bool(columns)
    with (
        contextlib.chdir(cwd),
        mock.patch.multiple(sys, argv=["", *map(str, arguments)], stdin=stdin, stdout=out, stderr=err),
        mock.patch.dict(
            os.environ, {"COLUMNS": str(columns), "LINES": "50", "TERM": "dumb"} if columns else {}
        ),
        pytest.raises(SystemExit) as ended,
    ):
        runpy.run_module("parsimony_ts", run_name="__main__")
    return subprocess.CompletedProcess(
        arguments, ended.value.code, out.buffer.getvalue(), err.buffer.getvalue()
    )
