from random import Random

import pytest

from parsimony_ts import compare, measure
from tests import oracle
from tests.changes import as_patch, edit, explain, work

LOOP = """\
def has_negative(values):
    found = False
    for value in values:
        if value < 0:
            found = True
    return found
"""
ANY = "def has_negative(values):\n    return any(value < 0 for value in values)\n"


@pytest.mark.parametrize(
    ("before", "after", "added", "removed"),
    [
        (LOOP, ANY, 7, 14),
        (None, ANY, 13, 0),
        (LOOP, None, 0, 20),
        ("x = 'a' 'b'  # c\r\ny = 0x10", 'x = ("\\x61b")\n\n\ny = 16\n', 0, 0),
        ("x = 1", "x = 1.0", 1, 1),
        ("x = 1", "x = True", 1, 1),
        ("x = 'a'", "x = b'a'", 1, 1),
        ("from . import a\nf'{a}'", "from .. import a\nf'{a!r}'", 0, 0),
        ("def f(): 'old'", "def f():\n    '''new'''", 0, 0),
        ("class A:\n    def f(s): pass\n", "@d\nclass A:\n    def f(s): pass\n", 1, 0),
        ("def f(): a\nclass B: pass\n", "class B: pass\ndef f(): a\n", 3, 3),
    ],
)
def test_added_and_removed(before, after, added, removed):
    result = compare(before or "", after or "")
    assert (result.added, result.removed, result.net) == (added, removed, added - removed)


def random_file(random):
    def body():
        return "; ".join(random.choices(["a", "b", "a = b", "f(a)", "pass"], k=random.randint(1, 9)))

    forms = ["def f(): {}\n", "def g(): {}\n", "class A:\n    def f(): {}\n    def f(): a\n", "{}\n"]
    return [random.choice(forms).format(body()) for _ in range(random.randint(1, 7))]


def test_the_script_is_shortest_across_separate_edits():
    """With few distinct units, the best script often crosses the unchanged code between two edits."""
    random = Random(1)
    for _ in range(400):
        before = random_file(random)
        after = [random.choice([part, part, "", random_file(random)[0]]) for part in [*before, ""]]
        file = edit("".join(before), "".join(after) + "\n")
        old, new = (text.encode() for text in file[1:])
        expected, explanation = oracle.difference(old, new), explain(file)
        assert (explanation.added, explanation.removed) == expected, file
        assert sum(function.added for function in explanation.functions) == expected[0], file
        assert sum(function.removed for function in explanation.functions) == expected[1], file
        assert sum(line.units for marked in explanation.source for line in marked.lines) == sum(expected), (
            file
        )
        assert 0 <= explanation.moved <= min(expected), file
        assert explanation.decisions == oracle.decisions(new) - oracle.decisions(old), file


def test_distant_edits_are_exact_however_the_code_between_repeats():
    random = Random(3)
    for _ in range(300):
        # Few names make the code between nearly periodic, which is when a shifted script can win.
        names = range(random.choice([1, 1, 2, 6, 40, 400]))
        rare = random.choice([0, 0.1, 0.3])
        lines = [
            f"def f(): n{random.choice(names) if random.random() > rare else f'_{n}'}\n" for n in range(40)
        ]
        ends = [
            "".join(random.choices(lines, k=random.randint(0, 2))) + random.choice("ab") + "\n"
            for _ in "1234"
        ]
        file = [(ends[side] + "".join(lines) + ends[side + 1]).encode() for side in (0, 2)]
        result = compare(*file)
        assert (result.added, result.removed) == oracle.difference(*file), file


def test_most_of_the_code_between_distant_edits_is_never_parsed(fresh_cli):
    between = "".join(f"def f{n}(): a{n}\n" for n in range(200))
    result = explain(edit(f"a\n{between}b\n", f"b\n{between}a\n"))
    assert (result.added, result.removed) == (2, 2)
    assert work(fresh_cli)["new_trees"] < 20


def test_a_broken_version_is_named_and_other_files_keep_their_numbers():
    result = explain(edit("a", "b"), edit("a", "a = 1\nb =", "n.py"), edit("print 'a'", "a", "o.py"))
    assert (result.status, result.added, result.net, result.decisions) == ("syntax_error", None, None, None)
    assert result.message == "n.py: version after, line 2: invalid syntax (and 1 more)"
    assert result.files[2].message.startswith("version before, line 1: ")
    assert [file["net"] for file in result.to_dict()["files"]] == [0, None, None]


def test_which_status_names_the_whole(tmp_path):
    patch = as_patch(edit(None, "b ="), edit("absent", "a", "n.py"))
    assert measure(patch, tmp_path).status == "not_applied"
    assert explain(edit("a", "b", "tests/a.py")).status == "out_of_scope"
