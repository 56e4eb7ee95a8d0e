"""The parser of the Python that we run on."""

import ast
import symtable
import sys
import warnings

TARGET = (3, 14)
IS_OLDER = sys.version_info[:2] < TARGET
IS_NEWER = sys.version_info[:2] > TARGET
# On 3.14 `symtable` gets somewhat deeper than `ast.parse`. A shorter source cannot reach either limit.
_MAY_NEST_TOO_DEEPLY = 90_000


class TooDeepError(RecursionError):
    """The source parsed, and only walking its tree went too deep. How deep that is differs between hosts."""


def parse(source: bytes) -> ast.Module:
    try:
        # Warnings about measured code are not ours to show, and a filter could turn them into errors.
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.decode(), feature_version=TARGET if IS_NEWER else None)
    except RecursionError as error:
        raise TooDeepError from error


def surely_parses(source: bytes) -> bool:
    """A quick yes: `symtable` parses without building Python objects. It also refuses some valid syntax."""
    if IS_NEWER or (not IS_OLDER and len(source) > _MAY_NEST_TOO_DEEPLY):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(source.decode(), "<measured>", "exec")
    except RecursionError as error:
        if IS_OLDER:  # There `ast.parse` gets no deeper.
            raise TooDeepError from error
        return False
    except (SyntaxError, ValueError, MemoryError):
        return False
    return True
