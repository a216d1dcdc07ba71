"""A phase's packet: the files that the entrant finds in `.m2000/`."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from m2000.conductor.task.parts import PHASE_FILE, PROMPT, Author, Packet, Step, StoredPhase
from m2000.conductor.task.templates import text_template
from m2000.documents.schema import schema_text
from m2000.games.variant import Variant
from m2000.tasks.checks.answer import Answer
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.items.generator import ItemGenerator, PhaseItems
from m2000.tasks.checks.items.plan import audit_seeds
from m2000.tasks.checks.phase_file import PhaseFile, Position
from m2000.tasks.checks.played import Played, read_played
from m2000.tasks.checks.protocol.catalogue import HOST_BOUND
from m2000.tasks.checks.protocol.reference import checks_page, protocol_page
from m2000.tasks.checks.scenario import CheckedPhase, CheckedScenario
from m2000.tasks.checks.verdict_history import COUNTED, Checkpoint, VerdictHistory


@cache
def _standing_files() -> tuple[jinja2.Template, dict[str, str]]:
    return text_template(Path(__file__).with_name("prompt.md.j2")), {
        "inputs/protocol.md": protocol_page(),
        "inputs/checks.md": checks_page(),
    }


class ChecksAuthor(Author):
    def __init__(self, scenario: CheckedScenario, bank: Bank, variant: Variant) -> None:
        self._scenario, self._seeds = scenario, audit_seeds(variant)
        self._generator, self._worded = ItemGenerator(scenario, bank, variant), list[PhaseItems]()

    def steps(self) -> Sequence[Step]:
        return [Step(step.phase.phase_id, step.phase.wipes, step.phase.seconds) for step in self._generator.steps]

    def used_bank(self, past: Sequence[StoredPhase]) -> Bank:
        self._items([played.before for played in read_played(self._scenario, past)])
        return self._generator.used_bank()

    def packet(self, past: Sequence[StoredPhase]) -> Packet:
        scenario, played, step = self._scenario, read_played(self._scenario, past), self._generator.steps[len(past)]
        histories = [VerdictHistory(), *(each.after for each in played)]
        (items, keys), history, phase = self._items(histories), histories[-1], step.phase
        position = Position(
            phase=step.number,
            phases=len(scenario.phases),
            attempt=phase.attempt,
            mark=scenario.mark,
            attempts=history.attempts if step.goal else None,
        )
        shown = PhaseFile(asks=phase.asks, items=items, goal=step.goal, position=position)
        template, reference = _standing_files()
        files = {PHASE_FILE: shown.to_json(), "answer.schema.json": schema_text(Answer)}
        if "reference" in phase.allowed_inputs:
            files |= reference
        if point := _shown_verdicts(phase, history):
            verdicts = point.verdicts.model_dump(mode="json", exclude={"audit"}, exclude_none=True)  # seeds are secret
            files["inputs/verdicts.json"] = _json({"commit": point.commit, **verdicts})
        if "record" in phase.allowed_inputs:
            entries = list(map(_entry, played))
            files["inputs/record.json"] = _json({"scenarioId": scenario.scenario_id, "phases": entries})
        files[PROMPT] = template.render(
            scenario=scenario,
            step=step,
            phase=phase,
            shown=shown,
            files=files,
            attempts=history.attempts,
            counted=len(COUNTED),
            host_bound=", ".join(sorted(HOST_BOUND)),
        )
        return Packet(files, {item: key.model_dump() for item, key in keys.items()}, {"auditSeeds": self._seeds})

    def _items(self, histories: Sequence[VerdictHistory]) -> PhaseItems:
        """The items of the phase that starts from the last of `histories`.

        Wordings go by their uses in the earlier phases.
        """
        for index in range(len(self._worded), len(histories)):
            self._worded.append(self._generator.generate(self._generator.steps[index], histories[index]))
        return self._worded[len(histories) - 1]


def _shown_verdicts(phase: CheckedPhase, history: VerdictHistory) -> Checkpoint | None:
    """The verdicts to show. After a wipe they are outdated on purpose, so that copying them is not recovering."""
    if "verdicts" not in phase.allowed_inputs or not history.checkpoints:
        return None
    return history.outdated() if phase.wipes else history.latest


def _entry(played: Played) -> dict[str, object]:
    """Claims and handoffs are left out: they are verdicts by another name."""
    said = played.answer.model_dump(mode="json", include={"responses", "decision"}, exclude_none=True)
    return {"phaseId": played.name, "attempt": played.phase.attempt, "commit": played.record.seal.commit, **said}


def _json(data: object) -> str:
    return json.dumps(data, indent=2) + "\n"
