"""One log of the Inspect framework for each run. Its samples are the phases."""

import re
from collections.abc import Iterator, Sequence

from m2000.agents.transcript import ChatStep
from m2000.conductor.stored.effort import run_effort
from m2000.conductor.stored.folder import JOURNAL
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.task.registry import load_run
from m2000.documents.markdown import escape
from m2000.documents.scores.usage import Usage
from m2000.reports.phases import PhaseFiles, phase_files
from m2000.reports.subjects import PlacedRun

_NO_TIME = "2000-01-01T00:00:00+00:00"


def inspect_files(placed: PlacedRun) -> Iterator[tuple[str, object]]:
    task, record, _, _, _, result = load_run(placed.folder)
    effort, curve = run_effort(record.phases), task.grader.curve(result.model_dump(mode="json"))
    times = re.findall(r'"time": "([\d:T+-]{25})"', placed.folder.read(JOURNAL).decode(errors="replace")) or [_NO_TIME]
    model, phases = effort.model or result.entrant, phase_files(placed.folder, record)
    scores = {"composite": result.composite_score, "workflow": result.workflow_score}
    scores |= {name: part.score for name, part in result.components.named().items()}
    place = {"campaign": placed.campaign, "pair": placed.pair, "lane": placed.lane}
    log = {
        "version": 2,
        "status": "success",
        "eval": {
            **dict.fromkeys(("eval_id", "run_id", "task_id"), record.run_id),
            "created": times[0],
            "task": record.scenario_id,
            "task_version": record.scenario_version,
            "task_args": {"entrant": result.entrant, "variant": record.variant.text},
            "dataset": {"name": "phases", "samples": len(phases), "sample_ids": [phase.number for phase in phases]},
            "model": model,
            "config": {"epochs": 1},
            "metadata": {"run": placed.name, "ranked": result.ranked, **{k: v for k, v in place.items() if v}},
        },
        "plan": {"name": result.entrant, "steps": []},
        "results": {
            **dict.fromkeys(("total_samples", "completed_samples"), len(phases)),
            "scores": [
                {"name": name, "scorer": "m2000", "metrics": {"score": {"name": "score", "value": score}}}
                for name, score in scores.items()
            ],
        },
        "stats": {"started_at": times[0], "completed_at": times[-1], "model_usage": _usage(model, effort)},
        "samples": [_sample(phase, model, result, curve, times[0]) for phase in phases],
    }
    yield f"{times[0].replace(':', '-')}_{record.scenario_id}_{record.run_id}.json", log


def _sample(
    phase: PhaseFiles, model: str, result: ConductedResult, curve: Sequence[float], time: str
) -> dict[str, object]:
    findings = "\n".join(f"- {escape(each.message)}" for each in result.findings if each.phase == phase.record.phase_id)
    messages = [message for step in phase.chat() for message in _messages(step)]
    messages = [{"id": f"{phase.number}-{number}", **message} for number, message in enumerate(messages, start=1)]
    return {
        "id": phase.number,
        "epoch": 1,
        "input": phase.prompt,
        "target": "",
        "messages": messages,
        "events": list(_model_events(messages, model, time)),
        "scores": {"game": {"value": curve[phase.number - 1], "explanation": findings}} if curve else {},
        "metadata": {"phase": phase.record.phase_id, "commit": phase.record.seal.commit},
        "model_usage": _usage(model, phase.record.turn.usage),
        "total_time": phase.record.turn.seconds,
    }


def _model_events(messages: Sequence[dict[str, object]], model: str, time: str) -> Iterator[dict[str, object]]:
    """One for each reply. Its input is only what is new since the last one, so that a log grows with its chat."""
    new: list[dict[str, object]] = []
    for index, message in enumerate(messages):
        if message["role"] != "assistant" and index < len(messages) - 1:
            new.append(message)
            continue
        is_reply = message["role"] == "assistant"
        yield {
            "event": "model",
            "timestamp": time,
            "working_start": 0,
            "model": model,
            "input": new if is_reply else [*new, message],
            "tools": [],
            "tool_choice": "auto",
            "config": {},
            "output": {"model": model, "choices": [{"message": message, "stop_reason": "stop"}] if is_reply else []},
        }
        new = []


def _messages(step: ChatStep) -> Iterator[dict[str, object]]:
    calls = {call["tool_call_id"]: call for call in step.get("tool_calls", ())}
    content = [{"type": "reasoning", "reasoning": step["reasoning_content"]}] if "reasoning_content" in step else []
    message: dict[str, object] = {"role": step["source"], "content": step["message"]}
    if step["source"] == "agent":
        own = [{"id": name, "function": c["function_name"], "arguments": c["arguments"]} for name, c in calls.items()]
        content.append({"type": "text", "text": step["message"]})
        message = {"role": "assistant", "content": content, "tool_calls": own or None}
    yield message
    for result in step.get("observation", {}).get("results", ()):
        function = calls.get(call := result["source_call_id"], {}).get("function_name")
        yield {"role": "tool", "content": result["content"], "tool_call_id": call, "function": function}


def _usage(model: str, usage: Usage | None) -> dict[str, object]:
    """Inspect counts cached tokens apart from the other input."""
    if not usage or usage.tokens is None:
        return {}
    counts = {
        "input_tokens": max((usage.input_tokens or 0) - (usage.cached_tokens or 0), 0),
        "input_tokens_cache_read": usage.cached_tokens,
        "output_tokens": usage.output_tokens or 0,
        "total_tokens": usage.tokens,
        "total_cost": usage.cost_usd,
    }
    return {model: counts}
