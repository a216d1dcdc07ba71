"""A release's packet, and its key."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import get_args

from m2000.conductor.stored.folder import ANSWER_NAME
from m2000.conductor.task.parts import PHASE_FILE, PROMPT, Author, Packet, Step, StoredPhase
from m2000.conductor.task.templates import text_template
from m2000.documents.schema import schema_text
from m2000.documents.text import counted, printable
from m2000.games.manifest import MANIFEST_NAME
from m2000.games.skiing.driver import manifest_text
from m2000.games.skiing.reference.quirks import CONDITIONS, EFFECTS, Condition
from m2000.games.skiing.reference.rules import STARTING, Rules
from m2000.games.skiing.reference.scene import Fields, Scene
from m2000.games.skiing.scenes import follow, unpack_scene
from m2000.games.skiing.verdicts import MATCHED, read_scene_list, read_season_verdicts
from m2000.games.variant import Variant
from m2000.tasks.season.answer import ReleaseFile, SeasonAnswer, SeasonAsk, ShownMessage, read_season_answer
from m2000.tasks.season.authoring.criteria import quirk_id
from m2000.tasks.season.authoring.evidence import draw_recordings, read_question
from m2000.tasks.season.authoring.plan import ReleasePlan, season_plan
from m2000.tasks.season.authoring.wording import rule_text, word
from m2000.tasks.season.key import CriterionKey, MessageKey, ReleaseKey
from m2000.tasks.season.scenario import SeasonScenario


class SeasonAuthor(Author):
    def __init__(self, scenario: SeasonScenario, bank: None, variant: Variant) -> None:
        self._scenario, self._dials = scenario, scenario.dials
        self._plan = season_plan(scenario.dials.model_dump_json(), variant)

    def steps(self) -> Sequence[Step]:
        return [Step(f"release-{number}", wipes=number > 1) for number in range(1, self._dials.releases + 1)]

    def starting_files(self) -> Mapping[str, str]:
        return {
            MANIFEST_NAME: manifest_text("game.py"),
            "game.py": Path(__file__).with_name("starter.py").read_text("utf-8"),
        }

    def packet(self, past: Sequence[StoredPhase]) -> Packet:
        plan, number = self._plan, len(past) + 1
        release, last = plan.release(number), number == self._dials.releases
        asks = [ask for ask in get_args(SeasonAsk) if (ask != "handoff" or past) and (ask != "questions" or not last)]
        items = [
            ShownMessage(id=message.id, source=message.source, text=word(message, plan.first, plan.variant))
            for message, _ in release.messages
        ]
        shown = ReleaseFile(release=number, releases=self._dials.releases, asks=asks, items=items, areas=release.listed)
        recordings = draw_recordings(plan, number, _lost_pool_scenes(past[-1]) if past else [])
        questions = self._questions(past[-1]) if past else []
        earlier = plan.release(max(number - 1, 1)).rules
        files = {
            PHASE_FILE: shown.to_json(),
            "answer.schema.json": schema_text(SeasonAnswer),
            "inputs/rules.md": self._rules_page(),
            "inputs/recordings.jsonl": _lines(
                {"id": f"recording-{number}-{index}", "area": area, **self._evidence(scene, states)}
                for index, (area, scene, states) in enumerate(recordings, start=1)
            ),
            "inputs/replies.jsonl": _lines(
                {"id": f"question-{number - 1}-{index}"}
                | ({"error": asked} if isinstance(asked, str) else self._evidence(asked, earlier.play(asked)))
                for index, asked in enumerate(questions, start=1)
            ),
        }
        files[PROMPT] = text_template(Path(__file__).with_name("prompt.md.j2")).render(
            scenario=self._scenario, dials=self._dials, shown=shown, trouble=_trouble(past[-1]) if past else []
        )
        true = [(release.rules, each.scene) for each in recordings if each.area != release.faulty]
        true += [(earlier, asked) for asked in questions if not isinstance(asked, str)]
        return Packet(files, self._key(release, true), plan.judge_input(number))

    def _evidence(self, scene: Scene, states: list[Fields]) -> dict[str, object]:
        return {"scene": scene.to_wire(), "states": states[-1:] if self._dials.evidence == "last state" else states}

    def _questions(self, phase: StoredPhase) -> list[Scene | str]:
        answer, _ = read_season_answer(phase.reply.shown, phase.reply.answer, ANSWER_NAME)
        asked, most = answer.questions or [], self._dials.questions
        questions = list(map(read_question, asked[:most]))
        if len(asked) > most:
            questions.append(f"Only the first {most} questions are answered, and there were {len(asked)}.")
        return questions

    def _rules_page(self) -> str:
        return text_template(Path(__file__).with_name("rules.md.j2")).render(
            dials=self._dials,
            rules={
                area: rule_text(area, self._plan.first)
                .replace(" Step ", "\n\nStep ")
                .replace(" Its values", "\n\nIts values")
                for area in STARTING
            },
            conditions=[", ".join(f"`{each}`" for each in group) for group in _condition_groups()],
            effects=", ".join(f"`{effect}`" for effect in EFFECTS),
        )

    def _key(self, release: ReleasePlan, evidence: Sequence[tuple[Rules, Scene]]) -> ReleaseKey:
        criteria = self._plan.criteria(release.number)
        known = {criterion.id for criterion in criteria}
        facts = ("id", "kind", "value", "number", "other", "when")
        return ReleaseKey(
            messages=[MessageKey(type=kind, **{f: getattr(each, f) for f in facts}) for each, kind in release.messages],
            deeds={message: criterion for message, criterion in release.deeds.items() if criterion in known},
            open=release.open_before,
            listed=release.listed,
            faulty=release.faulty,
            contradictions=release.contradictions,
            criteria=[CriterionKey(id=each.id, area=each.area, scenes=len(each.scenes)) for each in criteria],
            shown=sorted({quirk_id(quirk) for rules, scene in evidence for quirk in follow(rules, scene).quirks}),
            rules=release.rules.to_json(),
        )


def _condition_groups() -> Iterator[list[Condition]]:
    return (list(group) for _, group in groupby(CONDITIONS, lambda condition: condition.group))


def _lost_pool_scenes(phase: StoredPhase) -> list[Scene]:
    given, outcomes = read_scene_list(phase.key.judge_input), read_season_verdicts(phase.verdicts).outcomes
    pool = islice(zip(given.scenes, outcomes, strict=False), given.graded, None)
    return [unpack_scene(scene) for scene, outcome in pool if outcome != MATCHED]


def _trouble(phase: StoredPhase) -> list[str]:
    """What kept the last commit from giving states. It says nothing of whether states were right."""
    verdicts, scenes = read_season_verdicts(phase.verdicts), read_scene_list(phase.key.judge_input).scenes
    lines = [f"The game could not be played: {verdicts.error}"] if verdicts.error else []
    for failure in verdicts.failures:
        example = "".join(json.dumps(unpack_scene(scene).to_wire()) for scene in scenes[failure.first :][:1])
        lines.append(f"{counted(failure.scenes, 'scene')} lost: {failure.message}. The first was {example}")
    if not verdicts.deterministic:
        lines.append("The game gave other states when scenes were played again.")
    return list(map(printable, lines))


def _lines(values: Iterable[object]) -> str:
    return "".join(json.dumps(value) + "\n" for value in values)
