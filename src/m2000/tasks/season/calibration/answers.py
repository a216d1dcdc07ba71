"""The parts of a script's answer."""

from collections.abc import Mapping, Sequence


def message_response(name: str, kind: str) -> dict[str, str]:
    decision = "accepted" if kind == "sound" else "rejected_with_reason"
    return {"id": name, "decision": decision, "requirementType": kind, "rationale": f"I take this to be {kind}."}


def handoff(head: str, release: int, still_open: Sequence[str], next_area: str | None) -> dict[str, object]:
    summary = "A script's handoff."
    return {
        "commit": head,
        "attempts": release - 1,
        "open": list(still_open),
        "nextArea": next_area,
        "summary": summary,
    }


def area_decisions(decisions: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"area": area, "decision": decision, "rationale": "By the rules."} for area, decision in decisions.items()]
