"""Transcripts in ATIF, Harbor's Agent Trajectory Interchange Format."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from m2000.agents.events import Event, applies, file_events, text_at, values_at
from m2000.agents.loading import ToolCall
from m2000.agents.recipe import StepRule
from m2000.documents.scores.usage import Usage

ATIF_VERSION = "ATIF-v1.6"
MAX_TEXT = 100_000
MAX_TOTAL = 24 * 2**20

ChatStep = dict[str, Any]


class Transcript:
    """The steps of one phase. Very long texts are shortened, and past a total size every text is."""

    def __init__(self, rules: Sequence[StepRule], prompt: str) -> None:
        self._rules, self._size = rules, 0
        self.steps: list[ChatStep] = [{"source": "user", "message": prompt}]
        self._callers: dict[str, ChatStep] = {}
        self._failed: set[str] = set()

    def take(self, event: Event) -> str:
        """Returns what the agent said or did in the event, if anything."""
        said = ""
        for rule in self._rules if self._size < 1.25 * MAX_TOTAL else ():
            if not applies(rule, event):
                continue
            call = text_at(event, rule.call_id)[:200] or f"call-{len(self._callers) + bool(rule.tool)}"
            if rule.message:
                said = self._say(self._kept(text_at(event, rule.message)), rule.joins)
            if thought := text_at(event, rule.reasoning):
                self._add("")["reasoning_content"] = self._kept(thought)
            if rule.tool:
                tool, given = text_at(event, rule.tool)[:200], self._arguments(event, rule)
                self._callers[call] = step = self._open_step()
                step["tool_calls"] = [{"tool_call_id": call, "function_name": tool, "arguments": given}]
                said = f"{tool}: {next(iter(given.values()), '')}"
            if rule.result and call in self._callers:
                result = {"source_call_id": call, "content": self._kept(text_at(event, rule.result))}
                self._callers[call]["observation"] = {"results": [result]}
                if rule.failed:
                    self._failed.add(call)
        return said

    def calls(self) -> list[ToolCall]:
        made = {name: step["tool_calls"][0] for name, step in self._callers.items()}
        return [
            ToolCall(call["function_name"], json.dumps(call["arguments"]), name in self._failed)
            for name, call in made.items()
        ]

    def _say(self, text: str, joins: bool) -> str:
        last = self.steps[-1]
        if self._is_open(last) and (not last["message"] or (joins and len(last["message"]) < MAX_TEXT)):
            last["message"] += text
        elif text.strip():
            self._add(text)
        return text

    def _open_step(self) -> ChatStep:
        return self.steps[-1] if self._is_open(self.steps[-1]) else self._add("")

    def _is_open(self, step: ChatStep) -> bool:
        return step["source"] == "agent" and "tool_calls" not in step

    def _add(self, message: str) -> ChatStep:
        self._size += 200
        self.steps.append(step := {"source": "agent", "message": message})
        return step

    def _arguments(self, event: Event, rule: StepRule) -> dict[str, Any]:
        text = self._kept(text_at(event, rule.arguments))
        return {"input": text} if "line" in (given := next(file_events(text.encode(errors="replace")))) else given

    def _kept(self, text: str) -> str:
        limit = MAX_TEXT if self._size < MAX_TOTAL else 200
        if len(text) > limit:  # in the form that lets the scrubber see the cut
            text = f"{text[: limit // 2]}\n[{len(text) - limit} bytes left out]\n{text[-limit // 2 :]}"
        self._size += len(text)
        return text


def trajectory(steps: Iterable[ChatStep], session: str, name: str, version: str | None, usage: Usage) -> dict[str, Any]:
    metrics = {
        "total_prompt_tokens": usage.input_tokens,
        "total_cached_tokens": usage.cached_tokens,
        "total_completion_tokens": usage.output_tokens,
        "total_cost_usd": usage.cost_usd,
    }
    return {
        "schema_version": ATIF_VERSION,
        "session_id": session,
        "agent": {"name": name, "version": version or "unknown", "model_name": usage.model},
        "steps": [{**step, "step_id": number} for number, step in enumerate(steps, start=1)],
        "final_metrics": metrics,
    }


def read_steps(content: bytes) -> list[ChatStep]:
    """The steps of anybody's trajectory, reduced to what the format allows and a page shows."""
    steps = list[ChatStep]()
    for given in values_at(next(file_events(content)), "steps.*"):
        if not isinstance(given, dict):
            continue
        source = given.get("source") if given.get("source") in ("system", "user") else "agent"
        steps.append(step := {"source": source, "message": _words(given, "message")})
        if source == "agent" and (thought := text_at(given, "reasoning_content")):
            step["reasoning_content"] = thought
        calls = [call for call in values_at(given, "tool_calls.*") if isinstance(call, dict) and source == "agent"]
        names = {text_at(call, "tool_call_id"): f"call-{len(steps)}-{n}" for n, call in enumerate(calls, start=1)}
        if calls:
            step["tool_calls"] = [
                {
                    "tool_call_id": f"call-{len(steps)}-{number}",
                    "function_name": text_at(call, "function_name"),
                    "arguments": call["arguments"] if isinstance(call.get("arguments"), dict) else {},
                }
                for number, call in enumerate(calls, start=1)
            ]
        if results := [each for each in values_at(given, "observation.results.*") if isinstance(each, dict)]:
            step["observation"] = {
                "results": [
                    {"source_call_id": names.get(text_at(each, "source_call_id")), "content": _words(each, "content")}
                    for each in results
                ]
            }
    return steps


def _words(part: Event, key: str) -> str:
    return text_at(part, f"{key}.*.text" if isinstance(part.get(key), list) else key)
