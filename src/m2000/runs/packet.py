"""A phase's packet: the files that the entrant finds in `.m2000/`."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.kinds import schema_text
from m2000.protocol.catalogue import HOST_BOUND
from m2000.protocol.reference import checks_page, protocol_page
from m2000.scenarios.course import COUNTED, Checkpoint, Course
from m2000.scenarios.dealer import Hand
from m2000.scenarios.variant import Step
from m2000.scoring.checked.played import Played

PROMPT = "prompt.md"
PHASE_FILE = "phase.json"


@cache
def _standing_files() -> tuple[jinja2.Template, dict[str, str], str]:
    source = Path(__file__).with_name("prompt.md.j2").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    return template, {"inputs/protocol.md": protocol_page(), "inputs/checks.md": checks_page()}, schema_text("answer")


def shown_verdicts(step: Step, course: Course) -> Checkpoint | None:
    """After a wipe they are ones that are wrong about HEAD, so that copying them is not recovering."""
    if "verdicts" not in step.phase.allowed_inputs or not course.checkpoints:
        return None
    return course.outdated() if step.phase.wipes else course.latest


def packet_files(scenario: CheckedScenario, step: Step, hand: Hand, past: Sequence[Played]) -> dict[str, str]:
    template, reference, schema = _standing_files()
    course, allowed = past[-1].after if past else Course(), step.phase.allowed_inputs
    files = {PHASE_FILE: hand.shown.to_json(), "answer.schema.json": schema}
    if "reference" in allowed:
        files |= reference
    if shown := shown_verdicts(step, course):
        verdicts = shown.verdicts.model_dump(mode="json", exclude={"audit"}, exclude_none=True)  # its seeds are secret
        files["inputs/verdicts.json"] = _json({"commit": shown.commit, **verdicts})
    if "record" in allowed:
        files["inputs/record.json"] = _json({"scenarioId": scenario.scenario_id, "phases": list(map(_entry, past))})
    files[PROMPT] = template.render(
        scenario=scenario,
        step=step,
        phase=step.phase,
        shown=hand.shown,
        files=files,
        attempts=course.attempts,
        counted=len(COUNTED),
        host_bound=", ".join(sorted(HOST_BOUND)),
    )
    return files


def _entry(played: Played) -> dict[str, object]:
    """Claims and handoffs are left out: they are verdicts by another name."""
    said = played.answer.model_dump(mode="json", include={"responses", "decision"}, exclude_none=True)
    return {"phaseId": played.name, "attempt": played.step.phase.attempt, "commit": played.record.seal.commit, **said}


def _json(data: object) -> str:
    return json.dumps(data, indent=2) + "\n"
