"""The statements that fail to parse, in a language whose statements end in a semicolon or a brace.

Each is parsed on its own, between the first and last lines of those around it, with its bodies left empty.
If that fails, the fewest mends that make it parse are looked for. Then its bodies are searched in turn.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice, pairwise

from parsimony_ts._syntax.mends import Failure, Mend, apply
from parsimony_ts._syntax.versions import Range

_DEEPEST = 16
_MOST_BODIES = 40  # a statement with more is a table
_LONG_LIST = 500  # bytes
_MOST_TRIES = 120  # for one statement, and fewer for a long one
_MOST_BYTES = 4_000_000  # parsed in all tries for one file
_BRACKET = re.compile(rb"[][(){}]")
_MARK = re.compile(rb"[\[({;]")
_MARK_IN_LIST = re.compile(rb"[\[({,]")
_NO_LIST = re.compile(rb";|\)[^,()]*\{")
_GOES_ON = re.compile(rb"\s*(?:else|elseif|catch|finally|while)\b")
# After a brace, only a new line shows a new statement. To take two for one does no harm.
_STARTS_ANEW = re.compile(rb"[ \t]*\n\s*(?=[\w$@#~\[])(?!\w+\s*;)")
_DIRECTIVE = re.compile(rb"#[ \t]*\w.*\n")
_CODE = re.compile(rb"\S")


def pair_brackets(code: bytes) -> dict[int, int] | None:
    """Where each opening bracket is closed, unless they do not pair up."""
    pairs, opened = {}, []
    for found in _BRACKET.finditer(code):
        if found[0] in b"([{":
            opened.append(found.start())
        elif opened and bytes([code[opened[-1]]]) + found[0] in (b"()", b"[]", b"{}"):
            pairs[opened.pop()] = found.start()
        else:
            return None
    return None if opened else pairs


def unpaired(code: bytes) -> list[Range]:
    """The stretches whose brackets do not pair up. Each ends with a line that starts with a closing brace."""
    bounds = [0, *(found.end() for found in re.finditer(rb"\n\}.*", code)), len(code)]
    return [(start, end) for start, end in pairwise(bounds) if pair_brackets(code[start:end]) is None]


class BracketSearch:
    """`code` is `text` without its comments and strings. `mends_in` gives the likeliest first."""

    def __init__(
        self,
        text: bytes,
        code: bytes,
        pairs: dict[int, int],
        parses: Callable[[bytes], bool],
        suspect: Callable[[int, int], object],
        mends_in: Callable[[int, int], list[Mend]],
    ) -> None:
        self._text, self._code, self._pairs = text, code, pairs
        self._parses, self._suspect, self._mends_in = parses, suspect, mends_in
        self._budget = _MOST_BYTES

    def failing(
        self, low: int, high: int, opening: bytes, closing: bytes, depth: int = 0
    ) -> Iterator[Failure]:
        for start, end, bodies in self._statements(low, high):
            # The parser may miss a token only at the start of what follows.
            following = _CODE.search(self._code, end)
            suspect = self._suspect(start, following.end() if following else len(self._code) + 1)
            if not suspect or self._parses(opening + self._text[start:end] + closing):
                continue
            bodies = bodies if depth < _DEEPEST and len(bodies) <= _MOST_BODIES else []
            bounds = [start, *chain(*bodies), end]
            own = list(zip(bounds[::2], bounds[1::2], strict=True))
            if (mends := self._fewest(own, opening, closing)) is None:
                if not bodies:
                    yield Failure(start, end, [])
                    continue
                mends, bodies = [], []
            pieces = [apply(mends, self._text, *each) for each in own]
            found = [Failure(start, end, mends)] if mends else []
            for at, body in enumerate(bodies, 1):
                around = b"".join([opening, *pieces[:at]]), b"".join([b"\n", *pieces[at:], closing])
                found += self.failing(*body, *around, depth + 1)
            # Statements that parse one by one may still fail together, and a mend may span a body.
            yield from found or [Failure(start, end, self._fewest([(start, end)], opening, closing) or [])]

    def _fewest(self, ranges: Sequence[Range], opening: bytes, closing: bytes) -> list[Mend] | None:
        if (size := sum(high - low for low, high in ranges)) > self._budget // 8:
            return None

        def parses(mends: Sequence[Mend]) -> bool:
            text = b"".join([opening, *(apply(mends, self._text, *each) for each in ranges), closing])
            self._budget -= len(text)
            return self._budget > 0 and self._parses(text)

        mends = [
            mend
            for mend in self._mends_in(ranges[0][0], ranges[-1][1])
            if any(low <= mend.start < high for low, high in ranges)
        ]
        most = min(_MOST_TRIES, _MOST_BYTES // 20 // (size + 1) + 4)
        # One mend, then ever more of the likeliest, then any few.
        tries = chain(
            [()],
            combinations(mends[: most // 4], 1),
            (mends[:number] for number in _ends_of_kinds(mends)),
            *(combinations(mends, number) for number in (2, 3, 4)),
        )
        if (found := next(filter(parses, islice(tries, most)), None)) is None:
            return None
        for spare in reversed(found) if 1 < len(found) < most else ():
            if parses(fewer := [mend for mend in found if mend != spare]):
                found = fewer
        return list(found)

    def _statements(self, low: int, high: int) -> Iterator[tuple[int, int, list[Range]]]:
        """Each with the insides of its outermost braces. In a long list, they are its items."""
        marks = _MARK if high - low < _LONG_LIST or _NO_LIST.search(self._code, low, high) else _MARK_IN_LIST
        while first := _CODE.search(self._code, low, high):
            if directive := _DIRECTIVE.match(self._code, first.start(), high):
                yield first.start(), (low := directive.end()), []
                continue
            low, inside_until, bodies = first.start(), 0, []
            while mark := marks.search(self._code, low, high):
                low = mark.end()
                if mark[0] == b"{":
                    bodies.append((low, low := self._pairs[mark.start()]))
                    low += 1
                elif mark[0] in b"([":
                    inside_until = max(inside_until, self._pairs[mark.start()])
                ends = mark[0] in b";," or (mark[0] == b"{" and _STARTS_ANEW.match(self._code, low))
                if ends and low > inside_until and not _GOES_ON.match(self._code, low):
                    break
            else:
                low = first.start() + len(self._code[first.start() : high].rstrip())
            yield first.start(), low, bodies


def _ends_of_kinds(mends: Sequence[Mend]) -> Iterator[int]:
    for size, (mend, following) in enumerate(pairwise([*mends, None]), 1):
        if not (mend and following) or mend.gap is not following.gap:
            yield size
