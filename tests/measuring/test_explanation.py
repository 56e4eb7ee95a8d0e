import pytest

from tests.changes import edit, explain
from tests.measuring.test_alignment import ANY, LOOP

OTHER = "def total(rows):\n    return sum(row.size for row in rows)\n"


def shown(line):
    return [line.text[start:end] for start, end in line.spans]


@pytest.mark.parametrize(
    ("before", "after", "functions"),
    [
        (LOOP, ANY, {"has_negative": (7, 14)}),
        ("", "import os\n" + ANY, {"<module>": (2, 0), "has_negative": (13, 0)}),
        (OTHER, ANY + OTHER.replace("size", "length"), {"has_negative": (13, 0), "total": (1, 1)}),
        (
            "class A:\n    def f(s): a\n    def g(s): a\n",
            "@d\nclass A:\n    x = 1\n    def f(s): a\n    def g(s):\n        def h(): b\n        a\n",
            {"A": (4, 0), "A.g.h": (3, 0)},
        ),
        ("class A:\n    def f(s): a\n", "class A:\n    def f(s): a; type(s).y = 1\n", {"A.f": (6, 0)}),
        ("", "class A:\n    def f[T = int](s): a\n", {"A": (2, 0), "A.f": (6, 0)}),
    ],
)
def test_units_go_to_the_innermost_function(before, after, functions):
    rows = explain(edit(before, after)).functions
    assert {row.name: (row.added, row.removed) for row in rows} == functions


@pytest.mark.parametrize(
    ("files", "moved"),
    [
        ([edit(LOOP + OTHER, OTHER), edit(None, LOOP, "n.py")], 20),
        ([edit(LOOP + OTHER, OTHER + LOOP)], "all"),
        ([edit(LOOP, ""), edit("", LOOP.replace("return found", "return (\n  found\n), 1"), "n.py")], 17),
        ([edit(LOOP, ""), edit("", OTHER, "n.py")], 0),
        ([edit(LOOP, ANY)], 0),
    ],
)
def test_moved(files, moved):
    explanation = explain(*files)
    assert explanation.moved == (explanation.added if moved == "all" else moved)


def test_lines_show_the_very_units_that_changed():
    before = "class A:\n    def f(s):\n        é = 'é' + g(a)\n        return é\n"
    after = "class A:\n    def f(s):\n        é = 'é' - g(a, k=[1])\n        return é\n"
    lines = explain(edit(before, after)).source[0].lines
    assert [(line.side, line.number, line.function, line.units, shown(line)) for line in lines] == [
        ("before", 3, "A.f", 1, ["+"]),
        ("after", 3, "A.f", 4, ["-", "k", "[", "1"]),
    ]


def test_every_line_of_a_file(cli):
    lines = cli.json("count", "-", "--lines", input="# Why.\r\n" + LOOP)["lines"]
    assert [line["units"] for line in lines] == [0, 2, 3, 3, 4, 5, 3]
    assert [lines[4]["text"][start:end] for start, end in lines[4]["spans"]] == ["if", "value", "<", "0"]
