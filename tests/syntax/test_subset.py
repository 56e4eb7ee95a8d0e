"""The subset's grammar spares CPython most of its work, and must accept only Python."""

import sys
import sysconfig
from ctypes import CDLL
from ctypes.util import find_library
from functools import cache
from pathlib import Path

import pytest

from parsimony_ts._languages.python import subset
from parsimony_ts._languages.python.pieces import cut
from parsimony_ts._languages.python.subset import in_subset
from tests.syntax import fuzz
from tests.syntax.fuzz_subset import SOURCES, accepted_sources, findings
from tests.syntax.judge import python_314, verdicts
from tests.tools import need


@pytest.fixture(scope="module")
def judge():
    need(find_library("pcre2-8") == "libpcre2-8.so.0", "libpcre2-8.so.0")
    return need(python_314(), "python3.14 on PATH, or in PARSIMONY_TS_PYTHON314")


def test_it_accepts_each_common_form_and_most_of_the_standard_library(judge):
    assert [source for source in SOURCES if not in_subset(source, b"")] == []
    files = Path(sysconfig.get_path("stdlib")).glob("*.py")
    pieces = [piece for file in files for piece in cut(file.read_bytes()) or ()]
    assert sum(in_subset(piece.code, piece.indent) for piece in pieces) > 0.95 * len(pieces) > 1000


def test_what_it_accepts_is_python(judge):
    sources = list(accepted_sources(0, 30_000))
    assert len(sources) > 10_000
    assert findings(sources, judge) == []


@pytest.mark.parametrize(
    "source",
    [
        b"(" * 201 + b")" * 201 + b"\n",
        b"f'{" + b"(" * 201 + b")" * 201 + b"}'\n",
        b"".join(b" " * depth + b"if a:\n" for depth in range(101)) + b" " * 101 + b"b\n",
        b"if a:b\n" + b"elif a:b\n" * 6000,
        *(link * 6000 + b"a\n" for link in (b"a**", b"-", b"not ", b"lambda:", b"a if a else ")),
        b"1" * 4301 + b"\n",
        b"from __future__ import nothing\n",
    ],
    ids=lambda source: source[:12].decode(),
)
def test_it_keeps_within_the_limits_of_cpython(judge, source):
    assert verdicts([source], judge) == [None]
    assert not in_subset(source, b"")


@pytest.mark.parametrize(
    ("code", "indent", "expected"),
    [(b" a\n", b" ", True), (b" a\nb\n", b" ", False), (b" a\n", b"", False), (b"a\n", b" ", False)],
)
def test_no_line_may_leave_the_indentation_of_its_piece(judge, code, indent, expected):
    assert in_subset(code, indent) == expected


@pytest.mark.parametrize("missing", ["library", "ctypes"])
def test_the_engine_is_right_without_the_library(judge, monkeypatch, missing):
    if missing == "library":
        monkeypatch.setattr("ctypes.PyDLL", lambda name: CDLL("no-" + name))
    else:
        monkeypatch.setitem(sys.modules, "ctypes", None)
    monkeypatch.setattr(subset, "_matcher", cache(subset._matcher.__wrapped__))
    assert not in_subset(b"a\n", b"")
    assert list(fuzz.findings(range(300), judge)) == []
