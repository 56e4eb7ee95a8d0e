"""Random Python, and random damage to it. Much of it is invalid: the judge says which."""

import re

# `<name>` expands to one of the rule's alternatives. Earlier ones are chosen once the budget is spent.
GRAMMAR = {
    "name": ["a", "b", "x", "self", "_", "print", "exec", "type", "match", "case", "é", "ﬁ", "f", "t", "rb"],
    "number": ["1", "0", "0x_F", "1_0", "0o7", "0b1", "1.", ".5", "1e3", "2j", "1.0", "00", "1E+2J", "15"],
    "text": [
        *["a", "", "b c", "é", "\\n", "\\x61", "\\\\", "\\d", "\\777", "\\N{EM DASH}", "\\N", "\\u00e9", "#"],
        *["\\'", '\\"', "\\\n", "{{", "}}", "\\é", "%s", ":", "\n", "\ndef g():\n", "\n    def g(): pass\n"],
    ],
    "inside": ["<text>", "<text><text>", "{<field>}", "<text>{<field>}<inside>", "{<field>}<inside>"],
    "field": [
        *["<name>", "<expr>", " <expr> ", "<expr>=", "<expr> = ", "<expr>!r", "<expr>:<spec>", "<exprs>"],
        *["<name>=!s:<spec>", "<name>:<spec>", "<name> # c\n", "<name>\n=", "yield <exprs>", "<name><for>"],
    ],
    "spec": ["", ">9", "=^9", "=9", "{<field>}", "<text>", "#x", "{<name>}.{<name>}f", "<inside>", "!r"],
    "plain": ["", "", "", "r", "b", "u", "Rb"],
    "formatted": ["f", "f", "f", "rf", "F", "t"],
    "string": [
        *[
            "'a'",
            "<plain>'<text>'",
            '<plain>"<text><text>"',
            "<plain>'''<text>'''",
            '<plain>"""<text><text>"""',
        ],
        *["<formatted>'<inside>'", '<formatted>"<inside>"', '<formatted>"""<inside>"""', "<string> <string>"],
    ],
    "_": ["", "", "", "", "", "", "", " ", "\n", "\n            ", " # c\n        ", "\\\n"],
    "atom": [
        *["<name>", "<name>", "<number>", "None", "True", "...", "<string>", "<string>", "()", "[]", "{}"],
        *["(<_><expr><_>)", "(<items>)", "[<items>]", "{<items>}", "{<pairs>}", "(<named>)", "(yield)"],
        *["(yield <exprs>)", "(yield from <expr>)", "[<named><for>]", "(<expr><for>)", "{<expr><for>}"],
        *["{<expr>: <expr><for>}", "<atom>.<name>", "<atom>.<name>", "<atom>(<args>)", "<atom>(<args>)"],
        *["<atom>(<expr><for>)", "<atom>[<slices>]", "<name>[<slices>]", "(<term><_><op><_><term>)"],
    ],
    "op": [f" {op} " for op in ["+", "-", "*", "/", "//", "%", "@", "**", "|", "|", "&", "^", "<<", ">>"]],
    "term": ["<atom>", "<atom>", "<atom>", "<term><op><term>", "-<term>", "~<term>", "await <atom>"],
    "compare": [f" {op} " for op in ["<", ">=", "==", "!=", "in", "not in", "is", "is not", "not  in"]],
    "logic": [
        *["<term>", "<term>", "<term>", "<term>", "<term><compare><term>", "not <logic>"],
        *["<term><compare><term><compare><term>", "<logic> and <logic>", "<logic> or <logic>"],
    ],
    "expr": [*["<logic>"] * 7, "<logic> if <logic> else <expr>", "lambda <lambda>: <expr>"],
    "named": ["<expr>", "<expr>", "<name> := <expr>"],
    "item": ["<expr>", "<named>", "*<term>"],
    "items": ["<item>,", "<item>,<_><item>", "<item>, <items>", "<item>"],
    "exprs": ["<expr>", "<expr>", "<expr>", "<expr>,", "<expr>, <exprs>", "*<term>, <exprs>"],
    "pairs": ["<expr>:<_><expr>", "**<term>", "<expr>: <expr>,<_><pairs>", "**<term>, <pairs>"],
    "args": ["", "<named>", "<named>,<_><args>", "*<expr>, <args>", "<keywords>"],
    "keywords": ["<name>=<expr>", "**<expr>", "<name>=<expr>, <keywords>", "<name>=<expr>, *<expr>"],
    "slices": [
        *["<named>", "<expr>", ":", "<expr>:<expr>", "::<expr>", "*<expr>", "<slices>, <slices>", "<expr>,"],
    ],
    "for": [" for <targets> in <logic>", " async for <name> in <logic>", "<for> if <logic>", "<for><for>"],
    "target": [
        *["<name>", "<name>", "<atom>.<name>", "<atom>[<slices>]", "(<targets>)", "[<targets>]", "(<name>)"],
    ],
    "targets": ["<target>", "<target>", "<target>,", "<target>, <targets>", "*<target>, <target>"],
    "lambda": ["", "a", "a, b=<expr>", "*a, b=<expr>, **x", "a=<expr>, /, *, b", "**x"],
    "type": [
        *["<name>", "<expr>", "<name>[<type>]", "<name>[<type>, <type>]", "<type> | <type>", "<type>.<name>"],
        *["<name>[*<type>]", "<name>[[<type>], ...]", "None", "<type> | <type> | <type>", "<name>[<slices>]"],
    ],
    "param": ["<name>", "<name>: <type>"],
    "default": ["<param>=<expr>"],
    "params": [
        *["", "<param>", "<param>,<_><default>", "<default>, /, <default>, *<param>, <default>, <param>"],
        *["*, <default>, **<param>", "<default>, **<param>,", "*a: *<type>", "<default>, *, <default>, **x"],
    ],
    "generic": ["T", "T: <type>", "*T", "**P", "T = <type>", "T: <expr> = <expr>", "*T = *<atom>"],
    "generics": ["", "", "", "", "[<generic>]", "[<generic>,<_><generic>,]"],
    "literal": ["1", "-1", "- 1.5", "1+2j", "-1 - 2j", "<string>", "None", "True", "a.b", "a.b.x"],
    "closed": [
        *["_", "<name>", "<literal>", "(<pattern>)", "()", "[]", "[<patterns>]", "(<patterns>)", "{}"],
        *["{<literal>: <pattern>}", "{<literal>: <pattern>, <literal>: _, **<name>}", "<name>()"],
        *["a.b(<pattern>, <name>=<pattern>)", "A(<name>=<pattern>, x=<pattern>,)"],
    ],
    "pattern": [
        "<closed>",
        "<closed>",
        "<closed> | <closed>",
        "<closed>|<closed>|<pattern>",
        "<closed> as b",
    ],
    "patterns": ["<pattern>", "<pattern>,", "<pattern>, <patterns>", "*<name>, <pattern>", "*_,"],
    "simple": [
        *["pass", "<exprs>", "<string>", "<targets> = <exprs>", "<targets> = <targets> = <exprs>", "break"],
        *["<target> += <exprs>", "<target>: <type>", "<target>: <type> = <exprs>", "return", "continue"],
        *["return <exprs>", "yield <exprs>", "<name> = yield", "raise", "raise <expr> from <expr>"],
        *["assert <expr>, <expr>", "del <targets>", "global a, b", "nonlocal <name>", "import a.b as x, f"],
        *["from .a . b import (x as <name>, f,)", "from . import *", "from __future__ import annotations"],
        *["type <name><generics> = <type>", "<simple>; <simple>", "<name><op><exprs>", "<name> <atom>"],
    ],
    "with": ["<expr>", "<expr> as <target>", "<with>, <with>"],
    "catch": ["", " <expr>", " <expr> as <name>", " <exprs>"],
    "else": ["", "", "<@>else:<block>"],
    "elif": ["<else>", "<@>elif <named>:<block><elif>"],
    "decorators": ["", "", "<@>@<named><end><decorators>"],
    "async": ["", "", "async "],
    "def": [
        "<decorators><@><async>def <name><generics>(<params>):<block>",
        "<decorators><@>def <name>(<params>) -> <type>:<block>",
    ],
    "class": [
        "<decorators><@>class <name>:<block>",
        "<decorators><@>class <name><generics>(<args>):<end><in><body><def><def><body><out>",
        "<decorators><@>class <name>:<end><in><def><def><out>",
    ],
    "case": ["<@>case <patterns>:<block>", "<@>case <pattern> if <named>:<block>", "<case><case>"],
    "statement": [
        *["<@><simple><end>"] * 9,
        *["<def>", "<class>", "<@>if <named>:<block><elif>", "<@>while <named>:<block><else>"],
        *["<@><async>for <targets> in <exprs>:<block><else>", "<@><async>with <with>:<block>"],
        *["<@>with (<with>):<block>", "<@>with (<items>):<block>", "<@>with (<with>,):<block>"],
        *["<@>try:<block><@>except<catch>:<block><else>", "<@>try:<block><@>finally:<block>"],
        *["<@>try:<block><@>except* <exprs>:<block>", "<@>match <exprs>:<end><in><case><out>"],
    ],
    "body": ["<statement>", "<statement><statement>"],
    "block": [" pass\n", " <simple><end>", *["<end><in><body><out>"] * 4],
    "end": [*["\n"] * 12, "  # c\n", "\n\n", "\n# c\n", "\n  # c\n", "\n<@>    # c'\n", "\n\f\n", " \\\n\n"],
}
_SLOT = re.compile(r"<([a-z_@]+)>")
_DAMAGE = [
    *[
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ":",
        ",",
        "=",
        "*",
        "'",
        '"',
        '"""',
        "\n",
        "    ",
        " ",
        "\t",
        "\\\n",
        "#",
    ],
    *["\f", ";", ".", "@", "!", "f", " if ", " as ", "else:", "except:", "finally: ", "try:\n", "class A:\n"],
    *["\r", "def ", "lambda ", "\n    ", "x = 1\n", "    def g(self): pass\n", "@d\n", "'doc'\n"],
]


def program(random, start="statement", budget=30):
    indents, output, pending = [""], [], [f"<{start}>"]
    while pending:
        piece = pending.pop()
        rule = slot[1] if (slot := _SLOT.fullmatch(piece)) else None
        if rule == "@":
            output.append(indents[-1])
        elif rule == "in":
            indents.append(indents[-1] + random.choice(["    ", "    ", "    ", "  ", "\t"]))
        elif rule == "out":
            indents.pop()
        elif rule:
            budget -= 1
            choice = random.choice(GRAMMAR[rule] if budget > 0 else GRAMMAR[rule][:1])
            pending += reversed(re.split(r"(<[a-z_@]+>)", choice))
        else:
            output.append(piece)
    return "".join(output).encode()


def damaged(random, source):
    """`source` after one edit, of the kinds that people and agents make."""
    lines = source.splitlines(keepends=True) or [b""]
    at, line = random.randrange(len(source) + 1), random.randrange(len(lines))
    match random.randrange(8):
        case 0:
            return source[:at] + source[at + random.randint(1, 3) :]
        case 1:
            return source[:at] + random.choice(_DAMAGE).encode() + source[at:]
        case 2:
            lines.insert(line, random.choice(_DAMAGE).encode())
        case 3:
            del lines[line : line + random.randint(1, 4)]
        case 4:
            lines.insert(line, random.choice(lines))
        case 5:
            lines[line] = random.choice([b"    " + lines[line], lines[line][4:], lines[line].lstrip()])
        case 6:
            lines[line] = re.sub(rb"\b[a-z]\w*(?=[(),.])", b"renamed", lines[line], count=1)
        case 7:
            indent = re.match(rb"[ \t]*", lines[line])[0]
            lines[line:line] = [indent + new for new in program(random, budget=12).splitlines(keepends=True)]
    return b"".join(lines)


def scrambled(random):
    """Characters that the two lexers treat with care, in no order: inside a string, or as layout."""
    if random.random() < 0.3:
        lines = ["if a:", "else:", "b", "b", "def f():", "class A:", "@d", "# c", "", "b \\", "(", ")", "'d'"]
        indents = ["", "", " ", " ", "  ", "\t", "\t ", " \t", "\f", " \f", "\f ", "\\\n", " \\\n", " " * 8]
        return "".join(random.choice(indents) + random.choice(lines) + "\n" for _ in range(3)).encode()
    bits = [
        *"{{}}aa:!=r \\\n#'\",é",
        "{a}",
        "{a:",
        "{a",
        "\\N{EM DASH}",
        "\\N",
        "\\x41",
        "'b'",
        '"b"',
        "f'{a}'",
    ]
    prefix, quote = random.choice(["f", "f", "rf", "t", "b", "r", ""]), random.choice(["'", '"', '"""'])
    inside = "".join(random.choices(bits, k=random.randint(1, 5))) + random.choice(["", "}"])
    return f"x = {prefix}{quote}{inside}{quote}, 'z'\n".encode()
