"""Whether a set-up's instructions, skills and MCP servers reached the model, and how often it used them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import Field

from m2000.agents.events import Event
from m2000.documents.base import Part
from m2000.documents.text import counted

MAX_NAMES = 100


class SetUpParts(NamedTuple):
    """The texts of a set-up's instruction files and the descriptions of its skills, by name, and its MCP servers."""

    instructions: Mapping[str, str] = {}
    skills: Mapping[str, str] = {}
    servers: Sequence[str] = ()


class PartUse(Part):
    kind: Literal["instructions", "skill", "MCP server"]
    name: str
    reached: bool | None = Field(description="Whether it was in the model's requests. Null if that is unknown.")
    calls: int = 0

    def words(self, with_calls: bool) -> str:
        subject = self.name if self.kind == "instructions" else f"the {self.kind} {self.name}"
        if not self.reached:
            return (
                f"{subject} never reached the model"
                if self.reached is False
                else f"whether {subject} loaded is unknown"
            )
        if self.kind == "instructions":
            return f"{subject} reached the model"
        return f"{subject} was offered" + (f", and used {counted(self.calls, 'time')}" if with_calls else "")


class Loading(Part):
    """What a set-up came to, by the meter or else by the tool's own events."""

    parts: list[PartUse] = []
    failed_calls: dict[str, int] = Field(default={}, description="By tool, the calls that failed or were denied.")

    def lines(self, with_calls: bool = True) -> list[str]:
        failures = (
            f"{counted(count, 'call')} of {tool} failed or {'was' if count == 1 else 'were'} denied"
            for tool, count in self.failed_calls.items()
        )
        return [*(part.words(with_calls) for part in self.parts), *failures]


def merged(loadings: Iterable[Loading | None]) -> Loading | None:
    """A part has reached the model if it did so once."""
    parts, failed = dict[tuple[str, str], PartUse](), Counter[str]()
    for loading in filter(None, loadings):
        failed.update(loading.failed_calls)
        for part in loading.parts:
            if old := parts.get((part.kind, part.name)):
                reached = (
                    True if old.reached or part.reached else None if None in (old.reached, part.reached) else False
                )
                part = part.model_copy(update={"reached": reached, "calls": old.calls + part.calls})
            parts[part.kind, part.name] = part
    return Loading(parts=list(parts.values()), failed_calls=dict(failed)) if parts or failed else None


def own_parts(candidate: Loading | None, baseline: Loading | None) -> list[PartUse]:
    """The parts that only the candidate has."""
    shared = {(part.kind, part.name) for part in baseline.parts} if baseline else set()
    return [part for part in candidate.parts if (part.kind, part.name) not in shared] if candidate else []


def never_loaded(candidate: Loading | None, baseline: Loading | None) -> bool:
    """Whether it is known that none of those reached the model."""
    return {part.reached for part in own_parts(candidate, baseline)} == {False}


class ToolCall(NamedTuple):
    name: str
    arguments: str
    has_failed: bool = False


def loading_of(parts: SetUpParts, calls: Sequence[ToolCall], reached: set[tuple[str, str]] | None) -> Loading | None:
    """`reached` holds the kinds and names that were seen in requests. None if no request was seen."""
    servers = {*parts.servers, *(name for kind, name in reached or () if kind == "MCP server")}
    servers |= {name for call in calls for name in _servers_in(call.name) if name not in map(_plain, servers)}
    counts: dict[tuple[Any, str], int] = {("instructions", name): 0 for name in parts.instructions}
    counts |= {("skill", name): sum(_uses_skill(call, name) for call in calls) for name in parts.skills}
    counts |= {("MCP server", name): sum(_is_of_server(call.name, name) for call in calls) for name in sorted(servers)}
    uses = [
        PartUse(
            kind=kind,
            name=name[:200],
            reached=True if n else None if reached is None else (kind, name) in reached,
            calls=n,
        )
        for (kind, name), n in counts.items()
    ]
    failed = Counter(call.name[:200] for call in calls if call.has_failed)
    return merged([Loading(parts=uses[:MAX_NAMES], failed_calls=dict(failed.most_common(MAX_NAMES)))])


def _plain(name: str) -> str:
    return re.sub(r"\W", "_", name)


def _servers_in(tool: str) -> list[str]:
    return re.findall(r"^mcp__(\w+?)(?:__|$)", _plain(tool))


def _is_of_server(tool: str, server: str) -> bool:
    return bool(re.match(rf"(mcp_+(plugin_\w+_)?)?{_plain(server)}(_|$)", _plain(tool)))


def _uses_skill(call: ToolCall, skill: str) -> bool:
    """A tool of that name calls it up, or the model reads its file."""
    by_tool = "skill" in call.name.lower() and re.search(rf'[":]{re.escape(skill)}\\?"', call.arguments)
    return bool(by_tool) or f"{skill}/SKILL.md" in call.arguments


class RequestWatch:
    """It is shown each request of a try. Their earlier turns hold the model's calls and what came of them."""

    def __init__(self, parts: SetUpParts) -> None:
        self._parts, self._reached = parts, set[tuple[str, str]]()
        self._calls, self._earlier = dict[str, ToolCall](), set[str]()
        self._has_seen_tools = False
        self.requests = 0

    def take(self, request: Event) -> None:
        self.requests += 1
        marks = {("instructions", name): text for name, text in self._parts.instructions.items()}
        marks |= {("skill", name): text for name, text in self._parts.skills.items()}
        text = text_of(request)
        self._reached |= {part for part in marks.keys() - self._reached if _mark(marks[part]) in text}
        self._reached |= {("skill", name) for name in self._parts.skills if f"{name}/SKILL.md" in text}
        tools = [each["name"] for each in _objects(request.get("tools")) if isinstance(each.get("name"), str)]
        listed = {*tools, *re.findall(r"\bmcp__[\w-]+__[\w-]+", text)}  # a tool may list one, and define it on demand
        own = [name for name in self._parts.servers if any(_is_of_server(tool, name) for tool in listed)]
        others = {name for tool in tools for name in _servers_in(tool)} - set(map(_plain, own))
        self._reached |= {("MCP server", name) for name in (*own, *others)}
        self._take_calls([part for name, part in request.items() if name != "tools"])
        if tools and not self._has_seen_tools:
            self._has_seen_tools, self._earlier = True, set(self._calls)  # those of a chat that is resumed

    def _take_calls(self, turns: object) -> None:
        for each in _objects(turns):
            call = each.get("functionCall") or each.get("function") or (each if each.get("type") in _CALLS else None)
            if isinstance(call, dict) and "name" in call:
                arguments = json.dumps(call.get("input") or call.get("arguments") or call.get("args"))
                name = "__".join(str(part) for part in (call.get("namespace"), call["name"]) if part)
                known_as = each.get("call_id") or each.get("id") or call.get("id") or name + arguments
                self._calls.setdefault(str(known_as), ToolCall(name, arguments))
            elif (failed := _failed_call(each)) in self._calls:
                self._calls[failed] = self._calls[failed]._replace(has_failed=True)

    def loading(self) -> Loading | None:
        calls = [call for name, call in self._calls.items() if name not in self._earlier]
        return loading_of(self._parts, calls, self._reached)


_CALLS = ("tool_use", "function_call", "custom_tool_call")


def _failed_call(result: Event) -> str:
    """The id of the call whose failure this is. OpenAI's interfaces do not mark one."""
    if result.get("is_error"):
        return str(result.get("tool_use_id"))
    return str(result.get("id")) if isinstance(result.get("response"), dict) and "error" in result["response"] else ""


def _mark(text: str) -> str:
    """The start of its longest line stands for a text, since tools trim, cut short and frame what they load."""
    return " ".join(max(text.splitlines() or [""], key=len).split())[:60]


def _values(data: object) -> Iterator[object]:
    waiting = [data]
    while waiting:
        yield (each := waiting.pop())
        if isinstance(each, dict | list):
            waiting += reversed(each.values() if isinstance(each, dict) else each)


def _objects(data: object) -> Iterator[Event]:
    return (each for each in _values(data) if isinstance(each, dict))


def text_of(request: Event) -> str:
    """All the words of a request, with one space between them."""
    return " ".join(" ".join(each for each in _values(request) if isinstance(each, str)).split())
