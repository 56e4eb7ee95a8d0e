"""A grammar of a subset of Python. It accepts most code in a fraction of the time that CPython takes.

It must accept nothing that CPython 3.14 rejects. What it does not accept is left to CPython.

A rule is a PCRE2 pattern that is never backtracked into. In it `<rule>` calls a rule, `'word'` is a keyword
and `~` is the space after a token. Rules are written out once for each depth, and `<rule+>` calls the one
that is a bracket or a block deeper. So nothing can nest as deeply as CPython's limits.
"""

import keyword
import re
from collections.abc import Callable, Iterator
from functools import cache

from parsimony_ts._languages.python import pcre

_MOST_BRACKETS, _MOST_BLOCKS = 6, 10  # PCRE2 has room for little more.
_LONGEST = 1 << 15  # too short for a chain of `elif`s or operators that CPython finds too deep


def _quoted(special: str, others: str = "") -> str:
    """A string in any quotes. A backslash, or one of the `others`, must start something `special`."""
    plain = rf"[^Q\\{others}"
    both = rf"QQQ (?: {plain}]++ | {special} | Q(?!QQ) )*+ QQQ | Q(?!QQ) (?: {plain}\n]++ | {special} )*+ Q"
    return "(?:{}|{})".format(*(both.replace("Q", quote) for quote in (r"\x22", r"\x27")))


_TEXT, _RAW, _BYTES = _quoted("<escape>"), _quoted(r"\\[\s\S]"), _quoted("<escape>", r"\x80-\xff")
# Only plain fields: no line end, comment, backslash or own quote comes before the first `}`.
_FORMATTED = _quoted(r"(?!\\[{}]) <escape> | \{\{ | \}\} | \{ (?=[^{}\\\n\#Q]*+\}) <field+> \}", "{}")

_TOKENS = rf"""
name = (?! (?:{"|".join(keyword.kwlist)}) \b ) [A-Za-z_]\w*+
number = (?: 0x[\da-fA-F]++ | 0o[0-7]++
    | (?: \d++\.\d*+ | \.\d++ | 0 | [1-9]\d{{0,99}}+ ) (?:[eE][-+]?\d++)? j? ) (?![\w.])
escape = \\ (?: [^xuUN] | x[\da-fA-F]{{2}} | u[\da-fA-F]{{4}} )
text = u?{_TEXT} | r{_RAW}
bytes = b{_BYTES}
end = (?: [ \t]*+ (?:\#[^\n]*+)? \n )++
"""
_BLOCKS = r"""
block = (?: \k<{indent}> <statement> )++
body = :~ (?: <end> (?= (?<{deeper}> \k<{indent}> [ \t]++ ) ) <block+> | <simple> )
statement = 'if' <expression> <body> (?: \k<{indent}> 'elif' <expression> <body> )*+ <else>?
    | (?: 'while' <expression> | 'async'? 'for' <targets> 'in' <values> ) <body> <else>?
    | 'try' <body> (?: (?: \k<{indent}> <handler> <body> )++ <else>? <finally>? | <finally> )
    | <simple>
    | (?: <with> | (?: @~ <expression> <end> \k<{indent}> )*+ <definition> ) <body>
else = \k<{indent}> 'else' <body>
finally = \k<{indent}> 'finally' <body>
"""
_LINES = r"""
handler = 'except' (?: <expression> <alias>? )?
with = 'async'? 'with' (?: <expression> (?: 'as' <target> )? (?: ,~ (?!:) | (?=:) ) )++
definition = 'async'? 'def' <name> \( <parameters+> \)~ (?: ->~ <expression> )?
    | 'class' <name> (?: \( <arguments+> \) )? ~
simple = (?: 'return' <values>? | 'pass' | 'break' | 'continue' | 'del' <place> (?: ,~ <place> )*+
    | 'raise' (?: <expression> (?: 'from' <expression> )? )? | 'assert' <expression> (?: ,~ <expression> )?
    | (?: 'global' | 'nonlocal' ) <name>~ (?: ,~ <name>~ )*+
    | 'import' <module> <alias>? (?: ,~ <module> <alias>? )*+
    | 'from' (?!__future__) (?: \.*+ <module> | \.++~ ) 'import' (?: \* | <imported> | \( <imported+> \) )
    | (?: <targets> =~ )*? <value>
    | <place> (?: (?: [-+%&|^] | \*\*? | //? | << | >> )=~ <value> | :~ <expression> (?: =~ <value> )? )
    ) <end>
module = <name> (?: \.<name> )*+ ~
value = 'yield' (?: 'from' <expression> | <values>? ) | <values>
values = <expression> (?: ,~ <expression> )*+ (?: ,~ )?
"""
_EXPRESSIONS = rf"""
expression = (?: 'lambda' (?: <name>~ (?: ,~ | (?=:) ) )*+ :~ )?
    <operation> (?: 'if' <operation> 'else' <operation> ){{0,2}}
operation = 'not'? <operand> (?: \*\*~ <operand> (?!\*\*)
    | (?: (?: [-+*%&|^@] | //? | << | >> | [<>]=? | [=!]= )~
      | (?: 'and' | 'or' | 'is' ) 'not'? | 'not'? 'in' ) <operand> )*+
operand = (?: [-+\x7e]~ | 'await' )?
    (?: (?=\w?[\x22\x27]) <strings> | <name> | (?:None|True|False)\b | <number> | \.\.\.
      | \( <items+> \) | \[ <items+> \] | \{{ <braced+> \}} )~
    (?: (?: \.<name> | <call> | \[ <slices+> \] )~ )*+
strings = (?: (?: <text> | f{_FORMATTED} )~ )++ | (?: <bytes>~ )++
call = \( (?: <arguments+> | <items+> ) \)
place = <name> (?: <call>*+ (?: \.<name> | \[ <slices+> \] ) )*+ ~
target = <place> | \( <targets+> \)~
targets = <target> (?: ,~ \*? <target> )*+ (?: ,~ )?
alias = 'as' <name>~
imported = ~ <name>~ <alias>? (?: ,~ <name>~ <alias>? )*+ (?: ,~ (?=\)) )?
"""
_IN_BRACKETS = r"""
comma = ,~ | (?=[])}])
items = ~ (?: (?: <expression> (?: <clauses> | <comma> ) | \*<operand> (?!\)) <comma>
      | <name>~ :=~ <expression> <comma> )
    (?: (?: <expression> | \*<operand> ) <comma> )*+ )?
braced = ~ (?: <expression> :~ <expression> (?: <clauses> | <comma> ) | (?=\*\*) )
    (?: (?: <expression> :~ <expression> | \*\*<operand> ) <comma> )*+ | <items>
clauses = (?: 'for' <targets> 'in' <operation> (?: 'if' <operation> )*+ )++ (?=[])}])
arguments = ~ (?: \*? <expression> <comma> )*+ (?: (?: <name>~ =~ | \*\* ) <expression> <comma> )*+
slices = ~ (?: (?: <expression> | (?=:) ) (?: :~ <expression>? ){0,2} <comma> )++
field = <operation> (?: ![rsa] )? (?: :[-+\w.,%^>< ]*+ )?
parameter = <name>~ (?: :~ <expression> )?
parameters = ~ (?: <parameter> <comma> )*+ (?: <parameter> =~ <expression> <comma> )*+
    (?: \* (?: <parameter> <comma> | ,~ (?=\w) ) (?: <parameter> (?: =~ <expression> )? <comma> )*+ )?
    (?: \*\* <parameter> <comma> )?
"""
_SPACE = r"[ ]*+ (?: \\\n [ ]*+ (?!\s|\#) )?"
_SPACE_IN_BRACKETS = r"\s*+ (?: \#[^\n]*+ \s*+ )*"
_RULE = re.compile(r"^(\w+) = (.*(?:\n .*)*)", re.MULTILINE)


def in_subset(code: bytes, indent: bytes) -> bool:
    """Whether some lines of UTF-8 are whole statements at this indentation. No is not final."""
    # No rule allows for a null, or knows that `\s` takes a vertical tab.
    if len(code) > _LONGEST or b"\0" in code or b"\v" in code or not (matches := _matcher()):
        return False
    return matches(b"%bpass\n%b" % (indent, code))


@cache
def _matcher() -> Callable[[bytes], bool] | None:
    groups = [*_groups(_TOKENS + _LINES + _EXPRESSIONS, 0, _MOST_BRACKETS, _SPACE)]
    for depth in range(1, _MOST_BRACKETS + 1):
        groups += _groups(_EXPRESSIONS + _IN_BRACKETS, depth, _MOST_BRACKETS, _SPACE_IN_BRACKETS)
    for depth in range(_MOST_BLOCKS + 1):
        rules = _BLOCKS.format(indent=f"indent{depth}", deeper=f"indent{depth + 1}")
        groups += _groups(rules, depth, _MOST_BLOCKS, _SPACE)
    whole = rf"(?x) (?(DEFINE) {''.join(groups)} ) \A (?= (?<indent0> [ \t]*+ ) ) (?&block0) \z"
    return pcre.matcher(whole.encode())


def _groups(rules: str, depth: int, deepest: int, space: str) -> Iterator[str]:
    """Each rule as a named group. One that is not among `rules` is called at depth 0."""
    bodies = dict(_RULE.findall(rules))

    def call(found: re.Match[str]) -> str:
        called = depth + 1 if found[2] else depth if found[1] in bodies else 0
        return f"(?&{found[1]}{called})" if called <= deepest else "(*FAIL)"

    for name, body in bodies.items():
        body = re.sub(r"'(\w+)'", r"(?:\1\\b~)", re.sub(r"<([a-z]+)(\+?)>", call, body))
        yield f"(?<{name}{depth}>(?>{body.replace('~', space)}))"
