"""Comments, layout and line ends are free: under the real formatters, and under a seeded mangler."""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from random import Random

import pytest

from parsimony_ts import compare
from tests.languages.programs import SAMPLES
from tests.tools import need

CRATES = Path("/usr/share/cargo/registry")  # Debian's librust-regex-syntax-dev puts a real crate there
# What must stay as it is, and else the marks after which a line may be broken.
TOKEN = re.compile(
    r"""//[^\n]*|(?m:^ *#(?!\[)(?:\\\n|[^\n])*\n)|\n(?= *#)|<<[<~]TEXT.*?TEXT|\?>.*|R"\(.*?\)"|"""
    r'''#\[.*?\]|/\*.*?\*/|""".*?"""|r#".*?"#|"(?:\\.|[^"\\])*"|'\\?.'|([,({;]|\n *)''',
    re.DOTALL,
)


def check(before, after, language):
    result = compare(before, after, language=language)
    assert (result.status, result.added, result.removed) == ("measured", 0, 0), (result.message, after)


def mangled(text, random):
    gaps = ["", "", " ", "\n", "\t\n\n", " // it's a note;\n", "/* { */"]
    text = TOKEN.sub(lambda token: token[0] + (random.choice(gaps) if token[1] else ""), text)
    return text.replace("\n", random.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("language", ["rust", "java", "php", "c", "cpp", "csharp"])
def test_mangling_adds_and_removes_nothing(language):
    text = SAMPLES[language].read_text()
    for seed in range(15):
        check(text, mangled(text, Random(seed)), language)


@pytest.mark.parametrize(
    "options",
    [
        "max_width=60,match_block_trailing_comma=true,newline_style=Windows",
        "max_width=160,use_small_heuristics=Max,hard_tabs=true,fn_params_layout=Vertical",
    ],
)
def test_rustfmt_adds_and_removes_nothing(options, tmp_path):
    rustfmt = need(shutil.which("rustfmt"), "rustfmt")
    files = need(sorted(CRATES.glob("regex-syntax-*/src/*/[iv]*.rs")), "librust-regex-syntax-dev")
    for file in [SAMPLES["rust"], *files]:
        command = [
            rustfmt,
            "--edition=2021",
            f"--config=reorder_imports=false,reorder_modules=false,{options}",
        ]
        formatted = subprocess.check_output(command, input=file.read_bytes(), cwd=tmp_path)
        assert formatted != file.read_bytes()
        check(file.read_bytes(), formatted, "rust")


def test_mangling_ruby_adds_and_removes_nothing():
    """A line end may end a statement, so one is added only after a comma or an opening bracket."""
    text = SAMPLES["ruby"].read_text()
    marks = re.compile(r"""<<~TEXT.*?TEXT|".*?"|'.*?'|#[^\n]*|(, |\(|\n)""", re.DOTALL)
    for seed in range(15):
        random = Random(seed)
        gaps = ["", " ", "\n", " # it's the end\n"]
        changed = marks.sub(lambda mark, pick=random.choice: mark[0] + pick(gaps) * bool(mark[1]), text)  # noqa: B023
        check(text, changed.replace("\n", random.choice(["\n", "\r\n"])), "ruby")


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("javascript", "x = {0XFF: a, 1.50: b, 2: c}", "x = {0xff: a, 1.5: b, '2': c}"),
        ("ruby", "a.each { |b| c b }", "a.each do |b|\n  c(b)\nend"),
        ("ruby", "def a(b) = {c: 'd'}", 'def a b\n  { :c => "d" }\nend'),
        ("ruby", "a = <<~B\n  c #{d}\nB", "a = <<~E\n      c #{ d }\nE"),
        ("php", "<?php if ($a) { b(array(1), TRUE); }", "<?php if ($a): b([1,], true); endif;"),
        ("php", "<p>a b</p><?php c('d');", '<p>a\n  b</p>\n<?php c("d") ?>\n'),
        ("c", 'char *a = "bc";', 'char *a = "b" /* and */\n  "c";'),
        ("c", "#define A(b) b + 1 // one", "#  define A( b ) \\\n  b /* one */ +1"),
        ("c", "int a = -1, b = +2;", "int a = - 1, b = + 2;"),
        ("php", r"""<?php list($a) = ["b $c", 'd\'s \n'];""", r"""<?php [$a] = ["b {$c}", "d's \\n"];"""),
        ("ruby", "a::b %q(c), %(d), %w(e), %r{f/}, :'g'", r"a.b 'c', 'd', %w[e], /f\//, :g"),
        ("csharp", 'A($"""\n  {b} c\n  """, @"d");', 'A($"{b} c", "d");'),
        ("csharp", "var a = B(c => c);", "#region A\nvar a = B((c) => c);\n#endregion"),
    ],
)
def test_two_spellings_are_the_same(language, one, other):
    check(one, other, language)


@pytest.mark.parametrize("style", ["GNU", "Microsoft", "Google, ColumnLimit: 60"])
def test_clang_format_adds_and_removes_nothing(style):
    """On the samples, and on some of Python's own headers."""
    program = need(shutil.which("clang-format", path=Path(sys.executable).parent), "clang-format")
    headers = [Path(sysconfig.get_path("include"), name) for name in ("pyport.h", "pyerrors.h")]
    files = [(name, SAMPLES[name]) for name in ("c", "cpp", "csharp")]
    for language, file in files + [("cpp", header) for header in headers if header.exists()]:
        options = f"--style={{BasedOnStyle: {style}, SortIncludes: Never, SortUsingDeclarations: Never}}"
        formatted = subprocess.check_output([program, options, file])
        assert formatted != file.read_bytes()
        check(file.read_bytes(), formatted, language)


@pytest.mark.parametrize(
    "code", ["struct a {\n#~include <b.h>\n};", "extern EXPORT(void) f(const char *, ...)~LIKE_PRINTF(1, 2);"]
)
def test_spacing_beside_directives_and_macros_is_free(code):
    check(code.replace("~", " "), code.replace("#~", "#").replace("~", "\n"), "cpp")
