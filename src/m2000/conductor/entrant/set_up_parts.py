"""Finding the instruction files, skills and MCP servers among the files that an entrant is given."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from m2000.agents.loading import SetUpParts
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.spec import SetUp
from m2000.system.files import read_plain
from m2000.system.folders import entries_in

INSTRUCTION_FILES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
MAX_FILE_BYTES = 2**20

_SETTINGS = (".mcp.json", ".claude.json", "settings.json", "opencode.json", "config.toml", "gemini-extension.json")
_TOOL_FOLDERS = (".", ".claude", ".codex", ".gemini", ".config/opencode")


def parts_of(set_up: SetUp, context: Context) -> SetUpParts:
    """They are read as the context has them now, since the entrant may edit them."""
    instructions, skills, servers = dict[str, str](), dict[str, str](), list[str]()
    places = [(set_up.starting_files, context.workspace, ""), (set_up.home_files, context.home, "~/")]
    for given, place, prefix in (*places, (set_up.home_from, context.home, "~/")):
        for path in map(PurePosixPath, entries_in(given, follow_links=given == set_up.home_from) if given else ()):
            if path.name not in (*INSTRUCTION_FILES, "SKILL.md", *_SETTINGS):
                continue
            text = decoded(read_plain(place, str(path), MAX_FILE_BYTES) or b"")
            if path.name == "SKILL.md" and (
                description := re.search(r"(?m)^description:[\s>|\"'-]*([^\"'<&\n]+)", text)
            ):
                skills[path.parent.name] = description[1]
            elif path.name in _SETTINGS:
                servers += _servers_in(path.name, text)
            elif str(path.parent) in _TOOL_FOLDERS and path.name != "SKILL.md" and (own := _without_imports(text)):
                instructions[f"{prefix}{path}"] = own
    return SetUpParts(instructions, skills, list(dict.fromkeys(servers)))


def decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), errors="replace").replace("\r\n", "\n")


def _without_imports(text: str) -> str:
    """Tools put another file in the place of an import, and may leave out comments."""
    return re.sub(r"(?s:<!--.*?(-->|\Z))|(?m:^@\S+$)", "", text).strip()


def _servers_in(name: str, text: str) -> Iterator[str]:
    with suppress(ValueError, RecursionError):
        settings = tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
        for key in ("mcpServers", "mcp_servers", *(["mcp"] if name == "opencode.json" else [])):
            if isinstance(settings, dict) and isinstance(settings.get(key), dict):
                yield from settings[key]
