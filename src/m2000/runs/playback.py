"""Reading a run folder back into scored phases. Nothing is run."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from m2000.contracts.checked.answer import ANSWER_NAME, read_answer
from m2000.contracts.checked.bank import Bank
from m2000.contracts.checked.packet import PhaseFile
from m2000.contracts.checked.record import CheckedRecord, PhaseRecord
from m2000.contracts.checked.replay import Difference
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.judgement import Judgement
from m2000.contracts.parsing import parse
from m2000.contracts.problems import InputError, bad_input
from m2000.contracts.verdicts import CHECK_IDS
from m2000.judge.game import unplayable
from m2000.runs.folder import BANK, BUNDLE, JOURNAL, RECORD, SCENARIO, RunFolder
from m2000.runs.packet import PHASE_FILE, PROMPT
from m2000.scenarios.course import Checkpoint, Course
from m2000.scenarios.dealer import Dealer, Hand
from m2000.scenarios.library import content_digest, public_bank
from m2000.scenarios.variant import Step, Variant, commitment
from m2000.scoring.checked import score_checked
from m2000.scoring.checked.played import Played
from m2000.system.digests import digest

VERDICTS = "verdicts.json"


class Playback(NamedTuple):
    record: CheckedRecord
    scenario: CheckedScenario
    phases: list[Played]
    damage: list[Difference]
    result: CheckedResult


def play_back(folder: RunFolder) -> Playback:
    record = folder.finished_record()
    scenario = folder.load(SCENARIO, CheckedScenario)
    bank = public_bank() if record.bank_digest == content_digest(public_bank()) else folder.load(BANK, Bank)
    dealer = Dealer(scenario, bank, Variant(record.variant.text or ""))
    if len(record.phases) != len(dealer.steps):
        message = f"has {len(record.phases)} phases, but the scenario has {len(dealer.steps)}"
        raise bad_input(folder.path / RECORD, message, "Restore the edited file", "phases")
    phases = played_phases(folder, record, dealer)
    damage = [*altered_files(folder, record), *_header_faults(record, scenario)]
    damage += (fault for played in phases for fault in _phase_faults(folder, record, played))
    result = score_checked(scenario, record.entrant, phases, list(map(str, damage)), digest(folder.read(RECORD)))
    return Playback(record, scenario, phases, damage, result)


def played_phases(folder: RunFolder, record: CheckedRecord, dealer: Dealer) -> list[Played]:
    phases, course = [], Course()
    for step, phase in zip(dealer.steps, record.phases, strict=False):
        if phase.phase_id != step.phase.phase_id:
            message = f"is {phase.phase_id}, but the variant puts {step.phase.phase_id} there"
            raise bad_input(folder.path / RECORD, message, "Restore the edited file", f"phases[{step.number - 1}]")
        phases.append(played_phase(folder, step, dealer.deal(step, course), phase, course))
        course = phases[-1].after
    return phases


def played_phase(folder: RunFolder, step: Step, hand: Hand, phase: PhaseRecord, before: Course) -> Played:
    name = f"{step.folder}/{ANSWER_NAME}"
    answer, problems = read_answer(folder.read(name) if folder.digest_of(name) else None, hand.shown)
    end = Checkpoint(phase.seal.commit, phase.seal.tree, step.phase.attempt, _verdicts(folder, step))
    return Played(step, hand, phase, answer, problems, before, before.then(end))


def _verdicts(folder: RunFolder, step: Step) -> Judgement:
    """Wrong sums do not stop the reading, so that a replay can say which verdict was edited."""
    with suppress(ValueError):
        verdicts = Judgement.model_validate(parse(folder.read(f"{step.folder}/{VERDICTS}"), VERDICTS)[0])
        if tuple(verdict.id for verdict in verdicts.acs) == CHECK_IDS:
            return verdicts
    return unplayable("game", None, "the verdict file is missing or damaged")


def altered_files(folder: RunFolder, record: CheckedRecord) -> Iterator[Difference]:
    for name, recorded in record.evidence.items():
        if (found := folder.digest_of(name)) != recorded:
            phase = name.split("/")[1].partition("-")[2] if name.startswith("phases/") else None
            yield Difference(phase=phase, subject=name, recorded=recorded[:19], replayed=(found or "no file")[:19])
    variant = record.variant
    if record.finished and (sealed := commitment(variant.salt or "", variant.text or "")) != variant.commitment:
        yield Difference(subject="the variant's commitment", recorded=variant.commitment[:19], replayed=sealed[:19])


def _header_faults(record: CheckedRecord, scenario: CheckedScenario) -> Iterator[Difference]:
    facts = {
        "scenarioId": (record.scenario_id, scenario.scenario_id),
        "scenarioVersion": (record.scenario_version, scenario.scenario_version),
        "scenarioDigest": (record.scenario_digest, content_digest(scenario)),
        "entrantSeconds": (record.entrant_seconds, round(sum(phase.turn.seconds for phase in record.phases), 3)),
    }
    for subject, (recorded, found) in facts.items():
        if recorded != found:
            yield Difference(subject=subject, recorded=str(recorded), replayed=str(found))
    for name in (SCENARIO, BANK, JOURNAL, BUNDLE):
        if name not in record.evidence:
            yield Difference(subject=name, recorded="no digest", replayed="that it needs one")


def _phase_faults(folder: RunFolder, record: CheckedRecord, played: Played) -> Iterator[Difference]:
    def fault(subject: str, recorded: str, found: str) -> Difference:
        return Difference(phase=played.name, subject=subject, recorded=recorded, replayed=found)

    place = played.step.folder
    answered = [ANSWER_NAME] if folder.digest_of(f"{place}/{ANSWER_NAME}") else []
    for name in (VERDICTS, f"packet/{PHASE_FILE}", f"packet/{PROMPT}", *answered):
        if f"{place}/{name}" not in record.evidence:
            yield fault(name, "no digest", "that it needs one")
    try:
        folder.load(f"{place}/{VERDICTS}", Judgement)
        if folder.load(f"{place}/packet/{PHASE_FILE}", PhaseFile) != played.hand.shown:
            yield fault(PHASE_FILE, "some items", "that the variant and the verdicts give others")
    except InputError as error:
        yield Difference.unusable(error.problems[0], played.name)
    handoff, named = played.answer.handoff, played.record.seal.handoff_commit
    if handoff and named and not named.startswith(handoff.commit.strip().lower()):
        yield fault("handoffCommit", named[:12], "another commit in the answer")
