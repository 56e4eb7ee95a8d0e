"""An independent counter on the host's `ast`, written from the definition of a unit alone.

It shares no code with the product. Source that the host cannot parse raises what `ast.parse` raises.
"""

import ast
import sys
import warnings

END = ("end",)
_FREE = (ast.Module, ast.Expr, ast.arguments, ast.withitem, ast.FormattedValue, ast.expr_context)
_OPERATORS = (ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BRANCHES = (ast.Lambda, ast.If, ast.IfExp, ast.For, ast.AsyncFor, ast.While, ast.ExceptHandler)


def sequence(source):
    """The units of `source`, each a tuple of its kind and its payload."""
    units = []
    pending = [_parse(source)]
    while pending:
        node = pending.pop()
        if node is END:
            units.append(END)
        else:
            units += _units(node)
            pending += reversed(_children(node))
    return units


def decisions(source):
    return sum(map(_decisions, ast.walk(_parse(source))))


def difference(before, after):
    """(added, removed) between two sources. None is a file that does not exist."""
    old, new = sequence(before or b""), sequence(after or b"")
    kept = _longest_common(old, new)
    return len(new) - kept, len(old) - kept


def _parse(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def _units(node):
    kind = type(node).__name__
    if isinstance(node, _FREE + _OPERATORS):
        return []
    if isinstance(node, ast.Constant):
        return [(kind, type(node.value).__name__, node.value)]
    if isinstance(node, ast.Compare):
        return [(kind, type(operator).__name__) for operator in node.ops]
    if isinstance(node, ast.BoolOp):
        return [(kind, type(node.op).__name__)] * (len(node.values) - 1)
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.AugAssign):
        return [(kind, type(node.op).__name__)]
    if isinstance(node, ast.Global | ast.Nonlocal):
        return [(kind, name) for name in node.names]
    if kind == "Interpolation":
        return [(kind,)]
    return [(kind, *(value for _, value in ast.iter_fields(node) if isinstance(value, str)))]


def _children(node):
    if isinstance(node, ast.JoinedStr):
        return _string_parts(node)
    children = []
    for field, value in ast.iter_fields(node):
        items = value if isinstance(value, list) else [value]
        if field == "body" and _has_docstring(node):
            items = items[1:]
        if field == "format_spec" and isinstance(value, ast.Constant) and sys.version_info < (3, 14):
            items = [ast.JoinedStr([value])]  # some releases of 3.12 and 3.13 leave the wrapper out
        children += [item for item in items if isinstance(item, ast.AST)]
        if items and isinstance(items[0], ast.stmt) and not isinstance(node, ast.Module):
            children.append(END)
    return children


def _has_docstring(node):
    documented = isinstance(node, (ast.Module, ast.ClassDef, *_FUNCTIONS))
    return documented and ast.get_docstring(node, clean=False) is not None


def _string_parts(node):
    """An f-string's parts as 3.14 has them: older hosts leave text empty, split or nested."""
    parts = []
    for value in node.values:
        for part in value.values if isinstance(value, ast.JoinedStr) else [value]:
            if not isinstance(part, ast.Constant):
                parts.append(part)
            elif parts and isinstance(parts[-1], ast.Constant):
                parts[-1] = ast.Constant(parts[-1].value + part.value)
            elif part.value:
                parts.append(part)
    return parts


def _decisions(node):
    if isinstance(node, ast.BoolOp):
        return len(node.values) - 1
    if isinstance(node, ast.comprehension):
        return 1 + len(node.ifs)
    if isinstance(node, ast.match_case):
        catch_all = isinstance(node.pattern, ast.MatchAs) and node.pattern.pattern is None
        return int(not catch_all or node.guard is not None)
    return int(isinstance(node, _FUNCTIONS + _BRANCHES))


def _longest_common(old, new):
    """The length of a longest common subsequence, with a row of the usual table held as one integer."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[~i] != new[~i]), shortest - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    places = {}
    for index, unit in enumerate(old):
        places[unit] = places.get(unit, 0) | 1 << index
    row = ones = (1 << len(old)) - 1
    for unit in new:
        matches = row & places.get(unit, 0)
        row = ((row + matches) | (row - matches)) & ones
    return head + tail + len(old) - row.bit_count()
