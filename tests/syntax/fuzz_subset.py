"""Fuzz the subset's grammar: `python -m tests.syntax.fuzz_subset SEED TRIES`.

It wanders from one accepted source to the next by small edits, and so along the edge of what is accepted.
"""

import keyword
import re
import sys
from random import Random

from parsimony_ts._languages.python.subset import in_subset
from tests.syntax.judge import python_314, verdicts

# Every rule is needed for some of these.
SOURCES = (
    r'''
a = b, c = d.e(f)[g], 0x1f + 0o7 - 1.5e-3j * .5 ** -10
--
(a, (b, *c)), d.e().f = yield from g
--
a[0] //= ~b @ c << 1 if not d is not e else f not in g or await h
--
a: b[c:, ::d] = lambda e, f: ... <= None != True
--
del a, b.c
--
assert a and \
  b, 'c' "d\n" u'\x41\u00e9' r'\d'  # é
--
a = b'c\x00' b"""d
e""", f'{a!r:>5}{{{b["c"]}}}' f"""{a.b()}
"""
--
f(a, *b, c=d, **e,)(a for b, c in d if e for f in g)
--
[a, *b], (*a, b), (a := b), {a, b}, [a for b in c], (), [], {}
--
{a: b, **c}, {**a}, {a: b for c in d}
--
a = (  # b
    c
    .d
  + 'e'  # f
    'g',
)
--
import a.b as c, d
--
from ..a import (b as c,
    d,)
--
from . import *
--
from a import b, c
--
global a, b
--
raise a from b
--
if a:
    return b, c
elif d: pass
else:
  # e

	continue
--
while a:
    async for b, c in d, e:
        break
    else:
        yield a
else:
    raise
--
try:
    try: a
    finally: b
except c as d:
    return
except:
    nonlocal e
else: f
finally: g
--
async with a as (b, c), d:
    with e: f
--
@a.b(c)
@d
async def f(a, b: c, d: e = f, *g: h, i, j=k, **l) -> m:
    """n"""
--
class A(b, c=d):
    def f(*, a): pass
    class B: pass
'''.lstrip()
    .encode()
    .split(b"--\n")
)
_TOKEN = re.compile(rb"\w+| +|[^\w ]")
_OTHERS = [
    *keyword.kwlist,
    *keyword.softkwlist,
    *"()[]{}:;,.=!<>@&|^~%*/+-\\'\"#$?`_éabfrtuxjeoN019 \t\n\f\v\0\x1a\x7f\xa0",
    *("**", ":=", "->", "<>", "==", "...", "'''", '"""', "\\\n", "    ", "\n    ", "__future__", "__debug__"),
]


def _edited(random, source, accepted):
    tokens = _TOKEN.findall(source) if random.random() < 0.8 else re.findall(rb"(?s).", source)
    for _ in range(random.choice([1, 1, 2, 3])):
        donor = random.choice([tokens, _TOKEN.findall(random.choice(accepted))])
        start, at = random.randint(0, len(donor)), random.randint(0, len(tokens))
        other = random.choice(_OTHERS).encode()
        new = random.choice([[], [other], [b" %b " % other], donor[start : start + random.randint(1, 8)]])
        tokens[at : at + random.choice([0, 0, 1, 1, 2, 4, 8])] = new
    # The engine hands on only UTF-8.
    return b"".join(tokens).decode(errors="ignore").encode()


def _string(random):
    prefix, quote = random.choice(["", "b", "f", "f", "r", "u"]), random.choice(["'", '"', "'''", '"""'])
    bits = [*"{}\\\\'\"\n#!:=aNuxé0 ", "{a", "{a}", "{a:", quote]
    return f"{prefix}{quote}{''.join(random.choices(bits, k=random.randint(1, 6)))}{quote}\n".encode()


def accepted_sources(seed, tries):
    random, seen = Random(seed), set()
    families = [[source] for source in SOURCES]
    for _ in range(tries):
        family = random.choice(families)
        # An early member is often chosen, or a family would drift to what is hard to break.
        source = _edited(random, family[int(len(family) ** random.random()) - 1], random.choice(families))
        if len(source) < 200 and source not in seen and in_subset(source, b""):
            seen.add(source)
            family.append(source)
            yield source
        if in_subset(source := _string(random), b""):
            yield source


def findings(sources, python):
    return [source for source, verdict in zip(sources, verdicts(sources, python), strict=True) if not verdict]


if __name__ == "__main__":
    accepted = list(accepted_sources(*map(int, sys.argv[1:])))
    found = findings(accepted, python_314() or sys.exit("Python 3.14 is needed"))
    print(*found, f"{len(found)} of {len(accepted)} accepted sources are not Python", sep="\n")
    sys.exit(bool(found))
