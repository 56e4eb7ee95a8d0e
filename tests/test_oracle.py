"""The counter that the engine is checked against has to be right itself."""

import random

import pytest
from rapidfuzz.distance import LCSseq

from tests import oracle


@pytest.mark.parametrize(
    ("source", "units", "decisions"),
    [
        ("f(a, k=1, *r)", 7, 0),
        ("a < b <= c", 5, 0),
        ("a and b and c", 5, 2),
        ("global a, b", 2, 0),
        ("[x for x in y if x]", 6, 2),
        ('f"{a=}"', 3, 0),
        ('f"a{b:>{w}}" ""', 6, 0),
        ('def f(a, b=1): "doc"', 4, 1),
        ("if x.count(y) > 0: foo(a, b)", 12, 1),
        ("match a:\n case 1: b\n case c if d: b\n case _: b", 16, 2),
    ],
)
def test_examples(source, units, decisions):
    assert (len(oracle.sequence(source.encode())), oracle.decisions(source.encode())) == (units, decisions)


def test_the_difference_is_a_shortest_edit_script():
    rng = random.Random(0)
    for _ in range(200):
        old, new = ("".join(rng.choices("abc", k=rng.randrange(80))) for _ in range(2))
        kept = LCSseq.similarity(old, new)
        sources = ("\n".join(names).encode() for names in (old, new))
        assert oracle.difference(*sources) == (len(new) - kept, len(old) - kept)
