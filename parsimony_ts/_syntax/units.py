"""The units in a range of a tree: the general rule, and the exceptions that a language's queries make.

By the general rule a named node is one unit, which comes before its children. Its label is its kind and its
own keywords and operators, or its text if it has no children. docs/languages/adding.md lists the captures.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace
from tree_sitter import Node, Query, QueryCursor

from parsimony_ts._errors import RejectedError
from parsimony_ts._syntax import counters
from parsimony_ts._syntax.grammars import Grammar
from parsimony_ts._syntax.trees import children, deeper_than
from parsimony_ts._syntax.unreadable import Blank
from parsimony_ts._syntax.versions import END, Excerpt, Located, Mention, line_at, qualified

# The roles, of which a node gets the first that it is captured as.
_DECISIONS = ("function", "branch", "handler")
_MENTIONED = ("check", "import", "eval")
_ROLES = (*_DECISIONS, *_MENTIONED, "definition", "block", "literal", "local")
_PUNCTUATION = frozenset(["", *"()[]{},;\n"])
_NOT_A_WORD = frozenset(["ignore", "label", "literal", "unit"])
_LEAVE_A_LINE_OPEN = tuple("([{,")

# A node's captures. Each has what follows the dot in its name, or else its pattern's `cause`.
_Captures = dict[str, str]


class Walk:
    """The units that start in `text[low:high]`, and the ends of the blocks that close there."""

    def __init__(
        self,
        grammar: Grammar,
        query: Query,
        root: Node,
        text: bytes,
        blanks: list[Blank],
        low: int,
        high: int,
    ) -> None:
        if high - low > grammar.deepest and (deep := deeper_than(root, grammar.deepest, grammar.shallow)):
            raise RejectedError("unsupported", line_at(text, deep.start_byte), "too deeply nested to count")
        self.located: list[Located] = []
        self._decisions = 0
        self._mentions: list[Mention] = []
        self._grammar, self._text, self._low, self._high = grammar, text, low, high
        self._captures: defaultdict[int, _Captures] = defaultdict(dict)
        # Those of the patterns that hold only in some context, by the node and that context.
        self._in_context: defaultdict[tuple[int, str], _Captures] = defaultdict(dict)
        self._faults = [blank.start for blank in blanks if blank.fault]
        self._loose, self._last_owner = deque(self._tokens(blanks)), ""
        # A tree starts at its first token, which may follow loose text. A query takes an end of 0 for none.
        if root.start_byte < high:
            self._run(query, root)
            self._omit(root)
            self._descend(root)
        self._flush(high, self._last_owner)

    def excerpt(self) -> Excerpt:
        return Excerpt(tuple(place.unit for place in self.located), self._decisions, mentions=self._mentions)

    def _run(self, query: Query, root: Node) -> None:
        counters["queried_bytes"] += self._high - self._low
        cursor = QueryCursor(query)
        cursor.set_byte_range(self._low, self._high)
        for pattern, match in cursor.matches(root):
            names, settings = match.pop("name", ()), query.pattern_settings(pattern)
            context = settings.get("context")
            for capture, nodes in match.items():
                name, _, detail = capture.partition(".")
                for node in nodes:
                    captures = (
                        self._captures[node.id] if context is None else self._in_context[node.id, context]
                    )
                    before = f"{captures.get(name, '')} " if name == "extra" else ""
                    captures[name] = before + (detail or settings.get("cause") or captures.get(name, ""))
                    if names:
                        captures["name"] = ".".join(
                            self._spelled("@name", *each.byte_range) for each in names
                        )

    def _omit(self, root: Node) -> None:
        if not (pattern := self._grammar.omitted.encode()):
            return
        for found in re.compile(pattern).finditer(self._text, self._low, self._high):
            mark = root.descendant_for_byte_range(*found.span())
            if mark and mark.type in self._grammar.attached:
                for step in ("prev_named_sibling", "next_named_sibling"):
                    node = mark
                    while node and (node.is_extra or node.type in self._grammar.attached):
                        self._captures[node.id]["ignore"] = ""
                        node = getattr(node, step)
                if node:
                    self._captures[node.id]["ignore"] = ""

    def _tokens(self, blanks: list[Blank]) -> Iterator[Located]:
        """Those of the text that the tree lacks."""
        for start, end, fault in blanks:
            if self._low <= start < self._high and not fault:
                for found in re.compile(self._grammar.tokens.encode()).finditer(self._text, start, end):
                    if found[1]:
                        yield Located(
                            f"token {self._spelled('token', *found.span(1))}", *found.span(1), start, ""
                        )

    def _flush(self, end: int, owner: str) -> None:
        while self._loose and self._loose[0].start < end:
            self.located.append(replace(self._loose.popleft(), owner=owner))

    def _descend(self, root: Node) -> None:
        """Without recursion, since a chain of operators is as deep as it is long."""
        # A node, the index of the unit above, the start of its statement, its owner and context.
        pending: list[tuple[Node, int | None, int, str, str] | Located] = [(root, None, 0, "", "")]
        while pending:
            if isinstance(visit := pending.pop(), Located):
                self._flush(visit.start, visit.owner)
                self.located.append(visit)
                continue
            node, above, statement, owner, context = visit
            start, end = node.byte_range
            captures = self._captures.get(node.id, {})
            if special := self._in_context.get((node.id, context)):
                captures = captures | special
            if self._loose:
                self._flush(start, owner)
                while "ignore" in captures and self._loose and self._loose[0].start < end:
                    self._loose.popleft()
            if (
                "ignore" in captures
                or (node.is_extra and node.type not in self._grammar.extras)
                or not (captures or node.is_named)
            ):
                continue
            if "layout" in captures and self._holds_one(node):
                captures = {"group": ""}
            if "function" in captures or "definition" in captures:
                owner = qualified(owner, captures.get("name", ""))
                if captures.get("definition") == "declared" and above == len(self.located) - 1:
                    self.located[-1] = replace(self.located[-1], owner=owner)
                if end > self._high:
                    self._last_owner = owner
            if start >= self._low:
                above = self._add(node, captures, above, statement, owner)
            if "end" in captures and self._low < end <= self._high:
                pending.append(Located(END, end - 1, end, end, owner))
            if node.child_count and "literal" not in captures:
                is_list = node.type in self._grammar.statement_lists
                context = captures.get("context", context)
                texts = self._texts(node, captures["text"], statement, owner) if "text" in captures else {}
                inside = self._children(node)
                if is_list and self._grammar.attached:
                    self._name_attached(inside)
                if pairs := self._grammar.pairs.get(node.type):
                    for first, second in pairwise(child for child in inside if not child.is_extra):
                        if found := pairs.get(f"{first.type} {second.type}"):
                            self._captures[second.id] |= found
                for child in reversed(inside):
                    if texts and child.end_byte in texts:
                        pending.append(texts.pop(child.end_byte))
                    pending.append((child, above, child.start_byte if is_list else statement, owner, context))
                pending += texts.values()

    def _name_attached(self, statements: list[Node]) -> None:
        """An attribute has the owner of the definition that it marks."""
        for marked, mark in pairwise(node for node in reversed(statements) if not node.is_extra):
            if mark.type in self._grammar.attached:
                found = self._captures.get(marked.id, {})
                if "function" in found or "definition" in found:
                    self._captures[mark.id] |= {"definition": "", "name": found.get("name", "")}

    def _holds_one(self, node: Node) -> bool:
        if len(inside := children(node)) != 1:
            return False
        return all(
            inside[0].start_byte < fault < inside[0].end_byte
            for fault in self._faults
            if node.start_byte < fault < node.end_byte
        )

    def _texts(self, node: Node, kind: str, statement: int, owner: str) -> dict[int, Located]:
        """A unit for each stretch of text around the children, by its start, unless it is spelled away."""
        bounds = [node.start_byte]
        for child in node.named_children:
            if "ignore" not in self._captures.get(child.id, ()):
                bounds += child.byte_range
        return {
            start: Located(f"{kind} {text}", start, end, statement, owner, "literal")
            for start, end in zip(bounds[::2], [*bounds[1::2], node.end_byte], strict=True)
            if self._low <= start < self._high and (text := self._spelled(kind, start, end))
        }

    def _children(self, node: Node) -> list[Node]:
        """Those that reach into the range. A file may have very many others."""
        if self._low <= node.start_byte and node.end_byte <= self._high:
            return node.children
        # Tree-sitter's own search by byte finds nothing where it meets a hidden token.
        places = range(node.child_count)
        first = bisect_right(places, self._low, key=lambda place: node.child(place).end_byte)
        stop = bisect_left(places, self._high, first, key=lambda place: node.child(place).start_byte)
        return list(map(node.child, places[first:stop]))

    def _add(
        self, node: Node, captures: _Captures, above: int | None, statement: int, owner: str
    ) -> int | None:
        """Add the node's own units, and return the index of the unit that is above its children."""
        role = self._role(node, captures) if captures else ""
        label, start, end = self._label(node, captures)
        for kind in dict.fromkeys(captures.get("extra", "").split()):
            self.located.append(Located(kind, start, end, statement, owner))
        if "label" in captures:
            if above is not None:
                unit = self.located[above]
                self.located[above] = replace(
                    unit,
                    unit=f"{unit.unit} {label}",
                    owner=owner,
                    role=unit.role or ("" if role == "literal" else role),
                )
        elif "group" not in captures and (node.is_named or "unit" in captures or "literal" in captures):
            self.located.append(Located(label, start, end, statement, owner, role))
            return len(self.located) - 1
        return above

    def _label(self, node: Node, captures: _Captures) -> tuple[str, int, int]:
        """With the bytes that stand for the unit: all of a name or literal, else its first token, if any."""
        kind = captures.get("literal") or captures.get("unit") or node.type
        if "literal" in captures or not node.child_count:
            text = self._spelled(kind, *node.byte_range)
            return f"{kind} {text.lower() if kind == 'number' else text}", *node.byte_range
        tokens = [child for child in node.children if not child.is_named]
        words = [
            self._source(token)  # which is not its type if it was mended
            for token in tokens
            if token.type not in _PUNCTUATION and _NOT_A_WORD.isdisjoint(self._captures.get(token.id, ()))
        ]
        return " ".join([kind, *words]), *(tokens[0].byte_range if tokens else (node.start_byte,) * 2)

    def _spelled(self, kind: str, start: int, end: int) -> str:
        text = self._text[start:end].decode()
        for pattern, replacement in self._grammar.spellings.get(kind, ()):
            text = re.sub(pattern, replacement, text)
        return text

    def _role(self, node: Node, captures: _Captures) -> str:
        """Raises if the captures say that the node is wrong, although the grammar took it."""
        cause = captures.get("broken") or (
            "joined" in captures and self._starts_a_line(node) and captures["joined"]
        )
        if cause or "unsupported" in captures:
            line = line_at(self._text, node.start_byte)
            raise RejectedError(
                "syntax_error" if cause else "unsupported", line, cause or captures["unsupported"]
            )
        role = next(filter(captures.__contains__, _ROLES), "")
        self._decisions += role in _DECISIONS
        if role in _MENTIONED:
            detail = self._source(node) if role == "eval" else ""
            self._mentions.append(Mention(role, captures.get("name", ""), detail))
        return role

    def _starts_a_line(self, node: Node) -> bool:
        # Asking for a sibling costs as much as the tree is deep.
        if not self._text[max(node.start_byte - 200, 0) : node.start_byte].rstrip(b" \t").endswith(b"\n"):
            return False
        before = node.prev_sibling
        while before and before.is_extra:
            before = before.prev_sibling
        return before is not None and before.type not in _LEAVE_A_LINE_OPEN

    def _source(self, node: Node) -> str:
        return self._text[node.start_byte : node.end_byte].decode()
