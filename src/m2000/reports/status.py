"""Where a run stands, as terminal text."""

from m2000.conductor.status import Status
from m2000.documents.scores.usage import dollars

_WIPED = "Context wiped: the old workspace is gone. Change to the new one, start a new chat, and bring nothing along."


def status_lines(state: Status, run: str) -> list[str]:
    record, current = state.record, state.record.current
    if record.finished:
        return [f"Finished: {state.phases} phases. The workspace is gone; the game is in {run}/game.bundle", ""]
    by_hand = record.entrant.by_hand
    if current and state.pulse and state.pulse.is_recent and not current.has_failed:
        lines = [f"Phase {len(record.phases) + 1} of {state.phases}: {current.phase_id}, {state.pulse}"]
        if record.cost_usd is not None:
            lines.append(f"Cost of the earlier tries and phases: {dollars(record.cost_usd)}")
        return lines
    remedy = f"`m2000 submit {run}`" if by_hand else "the same `m2000 run`"
    if state.lost:
        phase = f"phase {len(record.phases) + 1} of {state.phases}"
        return [f"The workspace of {phase} was lost. Nothing is forfeited: {remedy} begins it again."]
    if not by_hand or not current or current.turn:
        return [
            f"{len(record.phases)} of {state.phases} phases are done. If no m2000 is at work on it, {remedy} goes on."
        ]
    lines = [f"Phase {len(record.phases) + 1} of {state.phases}: {current.phase_id}"]
    if state.wiped:
        lines.append(_WIPED)
    if state.message:
        return [*lines, *chat_lines(state), f"Then: m2000 submit {run}"]
    return [
        *lines,
        f"Workspace: {state.workspace}",
        f"Read {state.workspace}/.m2000/prompt.md and do what it asks. Then: m2000 submit {run}",
    ]


def chat_lines(state: Status) -> list[str]:
    return [
        f"Workspace: {state.workspace}",
        f"Message: {state.message}",
        "Give the message to a new chat in that workspace. To keep its reply, save it as reply.md beside the message.",
    ]
