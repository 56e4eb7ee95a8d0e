"""Our entries in an agent's settings files. Each function takes a file's text, and an edit gives it back.

No file is an empty text. They raise ValueError for a file that they cannot read.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from parsimony_ts._agents.dialects import Dialect
from parsimony_ts._agents.jsonc import Document, Key

TOOL, HOOK = "parsimony-ts", "parsimony-ts-hook"
_PLUGIN_COMMAND = re.compile(r'(?<=const COMMAND = )".*"')
# In a shell command: all up to the end of our hook's options, and what separates one program from the next.
_THROUGH_OPTIONS = re.compile(rf""".*{HOOK}[\w.-]*['"]?( +--[\w-]+([ =]-?\w+)?)*""", re.DOTALL)
SEPARATOR = re.compile(r"[;|\n]|(?<!>)&(?!>)")
_NEVER_FAILS = " || true"


def commands(dialect: Dialect, text: str) -> dict[str, str]:
    """The command that runs our hook, for each event that has one."""
    if dialect.file.endswith(".js"):
        found = _PLUGIN_COMMAND.search(text)
        return dict.fromkeys(dialect.events, json.loads(found[0])) if found else {}
    document = Document(text)
    return {str(path[1]): document.get(*path) for path in _ours(dialect, document)}


def with_hook(dialect: Dialect, text: str, program: str, flags: Sequence[str]) -> str:
    """An entry that is there stays as the user has it, but gains the `flags`, which only matter at a stop."""
    present = commands(dialect, text)

    def command(event: str) -> str:
        new = f"{program} --agent {dialect.name}" + _NEVER_FAILS * (event in dialect.fails_closed)
        given = present.get(event, new)
        lacking = [flag for flag in flags if flag not in re.findall(r"[\w-]+", given)]
        stops = dialect.events[event] == "stop"
        return _THROUGH_OPTIONS.sub(lambda found: " ".join([found[0], *lacking * stops]), given)

    if dialect.file.endswith(".js"):
        if text and not present:
            raise ValueError("it is not the plugin that init writes")
        text = text or Path(__file__).with_name("opencode.js").read_text("utf-8")
        return _PLUGIN_COMMAND.sub(lambda _: json.dumps(command("Stop")), text)
    document = Document(text)
    if dialect.flat and "version" not in document.value:
        document.put("version", value=1)
    places = {path[1]: path for path in _ours(dialect, document)}
    for event in dialect.events:
        entry: dict[str, object] = {**dialect.entry, dialect.command_key: command(event)}
        if not dialect.flat:
            entry = {"matcher": dialect.matcher, "hooks": [entry]} if "Tool" in event else {"hooks": [entry]}
        if event in places:
            document.put(*places[event], value=command(event))
        else:
            document.put("hooks", event, len(document.get("hooks", event) or ()), value=entry)
    return document.text


def without_hook(dialect: Dialect, text: str) -> str:
    if dialect.file.endswith(".js"):
        return "" if commands(dialect, text) else text
    document = Document(text)
    for *path, key in reversed(list(_ours(dialect, document))):
        if SEPARATOR.search((command := document.get(*path, key)).strip().removesuffix(_NEVER_FAILS)):
            raise ValueError(f"{command!r} runs more than our hook, so take that out by hand")
        alone = not dialect.flat and len(document.get(*path[:-1])) == 1
        document.drop(*path[: -2 if alone else None])
    return _unless_empty(text, document.text)


def _ours(dialect: Dialect, document: Document) -> Iterator[tuple[Key, ...]]:
    """The path to each command that runs our hook."""

    def search(value: Any, *path: Key) -> Iterator[tuple[Key, ...]]:
        if isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from search(inner, *path, key)
        elif (
            len(path) == (4 if dialect.flat else 6) and path[-1] in ("command", "bash") and HOOK in str(value)
        ):
            yield path

    return search(document.get("hooks"), "hooks")


def with_server(dialect: Dialect, text: str, program: str) -> str:
    entry: dict[str, object] = {"command": program, "args": ["mcp"]}
    if dialect.mcp_file.endswith(".toml"):
        present = TOOL in toml_table(text, dialect.mcp_key)
        return text if present else with_setting(text, dialect.mcp_key, TOOL, value=entry)
    if dialect.mcp_key == "mcp":
        entry = {"type": "local", "command": [program, "mcp"]}
    document = Document(text)
    if document.get(dialect.mcp_key, TOOL) is None:
        document.put(dialect.mcp_key, TOOL, value=entry)
    return document.text


def without_server(dialect: Dialect, text: str) -> str:
    if TOOL not in text:
        return text
    if dialect.mcp_file.endswith(".toml"):
        # Not by tomlkit, to which a comment above the next table belongs to ours.
        edited = re.sub(rf"(\r?\n)?\[{dialect.mcp_key}\.{TOOL}\]\r?\n(\w.*\n?)*", "", text)
        expected, left = toml_table(text), toml_table(edited)
        expected.setdefault(dialect.mcp_key, {}).pop(TOOL, None)
        if {dialect.mcp_key: {}} | left != expected:
            raise ValueError("our server's entry has been changed, so take it out by hand")
        return edited
    document = Document(text)
    if document.get(dialect.mcp_key, TOOL) is not None:
        document.drop(dialect.mcp_key, TOOL)
    return _unless_empty(text, document.text)


def toml_table(text: str, *path: str) -> dict[str, Any]:
    table = tomllib.loads(text.removeprefix("\ufeff"))
    for key in path:
        if not isinstance(table := table.get(key, {}), dict):
            raise ValueError(f"`{key}` is not a table")
    return table


def with_setting(text: str, *path: str, value: object) -> str:
    """For a TOML file."""
    import tomlkit  # slow to import, and `--help` loads this module

    toml_table(text, *path[:-1])  # not all of tomlkit's complaints are a ValueError
    table: Any = (document := tomlkit.parse(text.removeprefix("\ufeff")))
    for key in path[:-1]:
        table = table.setdefault(key, tomlkit.table(is_super_table=True))
    if table.get(path[-1]) != value:
        table[path[-1]] = value
    edited = "\ufeff" * text.startswith("\ufeff") + document.as_string()
    return re.sub(r"\r?\n", "\r\n", edited) if "\r\n" in text else edited


def _unless_empty(text: str, edited: str) -> str:
    return "" if edited != text and re.fullmatch(r'\{\s*("version": 1\s*)?\}\s*', edited) else edited
