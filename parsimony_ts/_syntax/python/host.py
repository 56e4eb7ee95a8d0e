"""The parser of the Python that we run on."""

import ast
import symtable
import sys
import warnings

TARGET = (3, 14)
IS_OLDER = sys.version_info[:2] < TARGET
IS_NEWER = sys.version_info[:2] > TARGET


def parse(source: bytes) -> ast.Module:
    # Warnings about measured code are not ours to show, and a filter could turn them into errors.
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source.decode(), feature_version=TARGET if IS_NEWER else None)


def surely_parses(source: bytes) -> bool:
    """A quick yes: `symtable` parses without building Python objects. It also refuses some valid syntax."""
    if IS_NEWER:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(source.decode(), "<measured>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
