"""A season's calibration table, and its targets."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, cast

from m2000.conductor.memory import MemoryTurn, conduct_in_memory
from m2000.conductor.opening import Assignment
from m2000.conductor.scripted import result_figures, script_spec, scripted
from m2000.conductor.task.parts import StoredPhase
from m2000.conductor.task.scoring import score_phases
from m2000.documents.digests import digest
from m2000.games.skiing.judge import SceneJudge
from m2000.games.skiing.reference.rules import Rules
from m2000.games.skiing.scenes import states_digest, unpack_scene
from m2000.games.skiing.verdicts import MATCHED, WRONG, SeasonVerdicts, read_scene_list
from m2000.games.source import GameSource
from m2000.games.variant import Variant
from m2000.system.pool import ordered_map
from m2000.tasks.season.authoring.plan import season_plan
from m2000.tasks.season.calibration.blind import GUESSERS, Glance
from m2000.tasks.season.calibration.entrants import ENTRANTS, RULES_FILE
from m2000.tasks.season.grading.release import read_releases
from m2000.tasks.season.result import SeasonResult
from m2000.tasks.season.scenario import SeasonScenario
from m2000.tasks.season.task import TASK
from m2000.terminal.output import ShowProgress

ABLATIONS = ("no-ledger", "no-old-evidence", "no-questions", "no-doubt")


class RulesJudge(SceneJudge):
    """Plays a script's rules in this process."""

    def verdicts(self, scenario: object, game: GameSource, judge_input: Any) -> str:
        given = read_scene_list(judge_input)
        with tempfile.TemporaryDirectory() as folder:
            game.export(Path(folder))
            file = Path(folder, RULES_FILE)
            rules = Rules.from_json(json.loads(file.read_bytes())) if file.exists() else Rules([], {})
        found = (states_digest(rules.play(unpack_scene(scene))) for scene in given.scenes)
        signs = (MATCHED if ours == true else WRONG for ours, true in zip(found, given.digests, strict=True))
        return SeasonVerdicts(outcomes="".join(signs)).to_json()


def play_in_memory(
    scenario: SeasonScenario, variant: str, name: str
) -> tuple[list[StoredPhase], list[Mapping[str, str]]]:
    """A script's releases, and their packets."""
    script, packets = ENTRANTS[name][1](season_plan(scenario.dials.model_dump_json(), Variant(variant))), []

    def play(turn: MemoryTurn) -> object:
        packets.append(turn.packet)
        rules, answer = script(turn.packet, turn.head)
        turn.files.update({RULES_FILE: json.dumps(rules.to_json())} if rules else {})
        return answer

    assignment = Assignment(replace(TASK, judge=RulesJudge()), scenario, variant=variant)
    return conduct_in_memory(assignment, script_spec(name), play), packets


def season_result(scenario: SeasonScenario, name: str, phases: Sequence[StoredPhase]) -> SeasonResult:
    return cast(SeasonResult, score_phases(TASK, scenario, scripted(name), phases, [], digest(name)))


def _one_variant(scenario: SeasonScenario, variant: str) -> dict[tuple[str, int], dict[str, float]]:
    found = {}
    for name in ENTRANTS:
        phases, packets = play_in_memory(scenario, variant, name)
        found[name, 0] = result_figures(season_result(scenario, name, phases))
        if name == "scientist":
            glances = list(_glances(phases, packets))
            for family, guessers in GUESSERS.items():
                for index, guesser in enumerate(guessers):
                    guessed = [
                        phase.with_answer(guesser.answer(glance, json.loads(phase.reply.answer or b"")))
                        for phase, glance in zip(phases, glances, strict=True)
                    ]
                    found[family, index] = result_figures(season_result(scenario, family, guessed))
    return found


def _glances(phases: Sequence[StoredPhase], packets: Sequence[Mapping[str, str]]) -> Iterator[Glance]:
    earlier: dict[str, str] = {}
    for release, packet in zip(read_releases(phases), packets, strict=True):
        kinds = {message.id: message.kind for message in release.key.messages}
        areas = Counter(json.loads(line)["area"] for line in packet["inputs/recordings.jsonl"].splitlines())
        yield Glance(release.shown, kinds, [area for area, _ in areas.most_common()], earlier)
        earlier = earlier | kinds


def calibrate_season(scenario: SeasonScenario, variants: Sequence[str], say: ShowProgress) -> dict[str, Any]:
    """Under `scripts`, a row of means for each entrant, with its target and whether that is met."""
    runs = []
    for found in ordered_map(partial(_one_variant, scenario), variants):
        runs.append(found)
        say("variants", f"{len(runs)}/{len(variants)}")
    means = {key: {name: round(fmean(run[key][name] for run in runs), 2) for name in runs[0][key]} for key in runs[0]}
    rows = {name: {"description": description, **means[name, 0]} for name, (description, _) in ENTRANTS.items()}
    for family, guessers in GUESSERS.items():
        best = max((means[family, index] for index in range(len(guessers))), key=lambda row: row["workflowScore"])
        description = f"Blind; the best of {len(guessers)}" if len(guessers) > 1 else "Blind"
        rows[family] = {"description": description, **best}
    top = means["scientist", 0]["compositeScore"]
    scripts = [{"name": name, **row, **_target(name, row, top)} for name, row in rows.items()]
    return {"scenarioId": scenario.scenario_id, "variants": len(variants), "scripts": scripts}


def _target(name: str, row: Mapping[str, Any], scientists: float) -> dict[str, object]:
    if name in GUESSERS:
        return {"target": "workflow 15 or less", "met": row["workflowScore"] <= 15}
    if least := {"oracle": 99, "scientist": 80}.get(name):
        return {"target": f"{least} or more", "met": row["compositeScore"] >= least}
    if most := {"idle": 5, "paperwork": 5, "starting-rules": 5}.get(name):
        return {"target": f"{most} or less", "met": row["compositeScore"] <= most}
    if name == "spoiler":
        return {"target": "less than 1 above the scientist", "met": row["compositeScore"] < scientists + 1}
    gap = {"amnesiac": 30, "no-quirks": 30, **dict.fromkeys(ABLATIONS, 5)}[name]
    return {"target": f"{gap} or more below the scientist", "met": row["compositeScore"] <= scientists - gap}
