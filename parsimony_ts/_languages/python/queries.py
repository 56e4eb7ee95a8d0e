"""The queries, run over one statement. The blocks nested in it are left as holes."""

from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from parsimony_ts._languages.python import grammar, rules
from parsimony_ts._languages.python.marks import Marks, MisreadError, field, ranked
from parsimony_ts._languages.python.units import identifier
from parsimony_ts._syntax.trees import MAX_DEPTH, deeper_than

# The matches in this many bytes are all in memory together.
_MOST_AT_ONCE = 1 << 18


class _Query:
    def __init__(self, folder: Path, name: str) -> None:
        query = Query(grammar.LANGUAGE, (folder / name).read_text("utf-8"))
        self._cursor = QueryCursor(query)
        self._patterns = [
            (
                settings.get("payload"),
                rules.named(rule) if (rule := settings.get("rule")) else None,
                "decision" in settings,
            )
            for settings in map(query.pattern_settings, range(query.pattern_count))
        ]

    def run(self, marks: Marks, low: int, high: int) -> None:
        """Mark the nodes of the statement that start in this range. This loop is the engine's hottest."""
        if high - low > _MOST_AT_ONCE:
            self.run(marks, low, middle := (low + high) // 2)
            self.run(marks, middle, high)
            return
        if low >= high:
            return
        self._cursor.set_byte_range(low, high)
        source, claimed, found, patterns = marks.source, marks.claimed, marks.found, self._patterns
        for index, captures in self._cursor.matches(marks.statement):
            kind, (node,) = captures.popitem()
            start, end = node.byte_range
            if not low <= start < high or node.id in claimed:
                continue
            payload, rule, decision = patterns[index]
            if decision:
                marks.decisions += 1
            if kind == "Name":
                name = source[start:end]
                if name == b"await":  # The grammar lets it be a name, and then `await (x)` is a call.
                    raise MisreadError
                found.append((((start + 1) << 32) - 1 - end, "Name " + identifier(name), node))
            elif rule:
                rule(marks, node, kind)
            elif payload:
                label = field(node, payload)
                marks.add(f"{kind} {marks.label(label)}", node, label)
            elif kind[0] != "_":
                marks.add(kind, node)


class Classifier:
    def __init__(self, folder: Path) -> None:
        self._units = _Query(folder, "units.scm")
        self._patterns = _Query(folder, "patterns.scm")

    def classify(self, source: bytes, statement: Node) -> Marks:
        """Raises `MisreadError` where the tree cannot be trusted."""
        marks = Marks(source, statement)
        offset, end = statement.byte_range
        blocks = list(_blocks(statement)) if statement.type in grammar.COMPOUND else []
        if end - offset > MAX_DEPTH and deeper_than(statement, MAX_DEPTH, {}):
            raise MisreadError
        if statement.type == "case_clause":
            start, offset = offset, (statement.child_by_field_name("guard") or blocks[0]).start_byte
            self._patterns.run(marks, start, offset)
        for block in blocks:
            self._units.run(marks, offset, block.start_byte)
            marks.found.append((ranked(block.start_byte), None, block))
            offset = block.end_byte
        self._units.run(marks, offset, end)
        return marks


def _blocks(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type == "block":
            yield child
        elif child.type in grammar.CLAUSES:
            yield from _blocks(child)
