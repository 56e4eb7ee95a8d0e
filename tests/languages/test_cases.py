"""The counts of every language but Python: the table of cases, and the examples in the manual."""

import json
import re
from pathlib import Path

import pytest

from tests.changes import edit, explain
from tests.repositories import write_files

pytestmark = pytest.mark.usefixtures("inline")

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]
PAGES = sorted((Path(__file__).parents[2] / "docs/languages").glob("*.md"))


@pytest.fixture(scope="module")
def counts(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    files = {
        f"{case['name']}/{side}/{case['path']}": case[side] for case in CASES for side in ("before", "after")
    }
    write_files(folder, files)
    lines = cli("count", *files, "--json", cwd=folder).stdout.splitlines()
    return {row["path"]: row for row in map(json.loads, lines)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, counts):
    before, after = case["units"]
    found = [counts[f"{case['name']}/{side}/{case['path']}"]["units"] for side in ("before", "after")]
    result = explain(edit(case["before"], case["after"], case["path"]))
    assert found == [before, after]
    assert (result.status, result.net) == (
        ("syntax_error", None) if after is None else ("measured", after - before)
    )
    assert (result.added, result.removed) == (
        case.get("added", result.added),
        case.get("removed", result.removed),
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem != "adding"], ids=lambda page: page.stem
)
def test_the_examples_in_the_manual(cli, tmp_path, page):
    """A row has code and its units, or a status. A heading such as `Code in a.tsx` names the file."""
    files, expected, name = {}, {}, None
    for heading, code, answer in re.findall(
        r"(?m)^\| (?:Code in `(.+?)`|`` ?(.+?) ?`` \| `?(\w+)`? \|)", with_double_ticks(page)
    ):
        name = heading or name
        if code:
            files[f"{len(files)}/{name}"] = code.replace("\\|", "|").replace(" ⏎ ", "\n")
            expected[code] = int(answer) if answer.isdigit() else answer
    write_files(tmp_path, files)
    rows = map(json.loads, cli("count", *files, "--json", cwd=tmp_path).stdout.splitlines())
    assert len(expected) >= 10
    assert (
        dict(
            zip(
                expected,
                (row["status"] if row["units"] is None else row["units"] for row in rows),
                strict=True,
            )
        )
        == expected
    )


def test_the_same_function_in_every_language(cli, tmp_path):
    page = PAGES[0].parent.with_suffix(".md").read_text()
    rows = re.findall(r"(?m)^\| `(\w\.\w+)` \| `(.*)` \| (\d+) \|", page)
    write_files(tmp_path, {name: code.replace(" ⏎ ", "\n") for name, code, _ in rows})
    lines = cli("count", *(name for name, *_ in rows), "--json", cwd=tmp_path).stdout.splitlines()
    assert [json.loads(line)["units"] for line in lines] == [int(units) for *_, units in rows] != []


def with_double_ticks(page):
    return re.sub(r"(?m)^\| `([^`]+)` \|", r"| ``\1`` |", page.read_text())
