"""Whether a record holds the scenario's phases, in order, with their required outputs."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from m2000.declared.record import DeclaredPhase, RunRecord
from m2000.declared.scenario import Scenario
from m2000.documents.base import Decision
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import finding
from m2000.documents.text import quoted

_DECISIONS = get_args(Decision)
_DECISION = re.compile(r"(?<![a-z])(continue|stop|redesign|inspect[_ -]scorer)(?![a-z])", re.IGNORECASE)
_NEEDS = {
    "handoff-summary": ": it takes text, or a list or object that is not empty",
    "stop-recommendation": ": it must name continue, stop, redesign or inspect_scorer",
    "feedback-response": ": list the answers in feedbackResponses",
}


def named_decision(output: Any) -> str | None:
    """The first decision that a `stop-recommendation` output names."""
    if isinstance(output, str):
        if output in _DECISIONS:
            return output
        match = _DECISION.search(output)
        return match and re.sub("[ -]", "_", match[1].lower())
    if isinstance(output, dict):
        output = [output["decision"]] if "decision" in output else list(output.values())
    return next(filter(None, map(named_decision, output)), None) if isinstance(output, list) else None


def has_output(phase: DeclaredPhase, name: str) -> bool:
    if name == "feedback-response":
        return bool(phase.feedback_responses)
    output = phase.outputs.get(name)
    if name == "stop-recommendation":
        return named_decision(output) is not None
    if isinstance(output, str):
        return bool(output.strip())
    if name == "handoff-summary":
        return isinstance(output, list | dict) and bool(output)
    return output is not None


def phase_findings(scenario: Scenario, record: RunRecord) -> Iterator[Finding]:
    order = {phase.phase_id: index for index, phase in enumerate(scenario.phases)}
    seen: dict[str, DeclaredPhase] = {}
    latest = None
    for recorded in record.phases:
        name = recorded.phase_id
        if name in seen:
            yield _block("phase-repeated", name, "is recorded more than once")
        elif name not in order:
            yield _block("phase-unknown", name, "is not in the scenario")
        elif latest and order[name] < order[latest]:
            yield _block("phase-out-of-order", name, f"is out of order: the scenario has it before `{latest}`")
        else:
            latest = name
        seen.setdefault(name, recorded)
    for phase in scenario.phases:
        if phase.phase_id not in seen:
            yield _block("phase-missing", phase.phase_id, "is missing from the record")
            continue
        for output in phase.required_outputs:
            if not has_output(seen[phase.phase_id], output):
                message = f"is missing required output `{output}`{_NEEDS.get(output, '')}"
                yield _block("output-missing", phase.phase_id, message)
    yield from _contradictions(record)


def _block(code: str, phase: str, message: str) -> Finding:
    return finding(code, f"phase `{phase}` {message}", blocks=True, phase=phase)


def _contradictions(record: RunRecord) -> Iterator[Finding]:
    named = (named_decision(phase.outputs.get("stop-recommendation")) for phase in reversed(record.phases))
    last, final = next(filter(None, named), None), record.final_recommendation.decision
    if last and last != final:
        message = f"the last stop-recommendation is {last}, but finalRecommendation is {final}"
        yield finding("decision-differs", message)
    answers: dict[str, dict[str, None]] = {}
    for phase in record.phases:
        for response in phase.feedback_responses:
            answers.setdefault(response.feedback_id, {})[response.decision] = None
    for feedback_id, decisions in answers.items():
        if len(decisions) > 1:
            message = f"feedback {quoted(feedback_id)} is answered as {' and as '.join(decisions)}"
            yield finding("feedback-answered-twice", message)
