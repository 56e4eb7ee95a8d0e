"""What tree-sitter's reparse of a whole file costs after a one-line edit, as a share of a fresh parse."""

import random
import statistics
import time

from tree_sitter import Parser, Tree

from bench.commits import git
from bench.setting import find_corpus
from parsimony_ts._syntax.trees import load_grammar

_FILES = [
    ("tree_sitter_typescript:language_typescript", "vuejs__core", "packages/runtime-core/src/renderer.ts"),
    ("tree_sitter_go:language", "go-git__go-git", "repository.go"),
]
_EDITS = 100


def main() -> None:
    sources = find_corpus().sources
    for grammar, clone, path in _FILES:
        parser, text = Parser(load_grammar(grammar)), git(sources / clone, "show", f"HEAD:{path}")
        tree = parser.parse(text)
        returns = [at + len(b"return ") for at in range(len(text)) if text.startswith(b"return ", at)]
        shares = [_share(parser, tree, text, at) for at in random.Random(0).choices(returns, k=_EDITS)]
        print(f"{clone} {path}, {len(text):,} bytes: {statistics.median(shares):.0%} of a fresh parse")


def _share(parser: Parser, tree: Tree, text: bytes, at: int) -> float:
    row, column = text.count(b"\n", 0, at), at - text.rfind(b"\n", 0, at) - 1
    text, edited = text[:at] + b"-" + text[at:], tree.copy()
    edited.edit(at, at, at + 1, (row, column), (row, column), (row, column + 1))
    started = time.process_time()
    trees = [parser.parse(text, edited)]  # kept, so that freeing them is not timed
    reparsed = time.process_time()
    trees.append(parser.parse(text))
    return (reparsed - started) / (time.process_time() - reparsed)


if __name__ == "__main__":
    main()
