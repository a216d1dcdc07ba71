"""What a season's page tells beside the scores: the life of each message and quirk, and a scene that was lost."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from m2000.conductor.task.parts import StoredPhase
from m2000.games.skiing.reference.rules import MECHANICS, Rules
from m2000.games.skiing.reference.scene import Fields, Scene, Thing
from m2000.games.skiing.scenes import states_digest, unpack_scene
from m2000.games.skiing.verdicts import read_scene_list
from m2000.tasks.season.answer import ShownMessage
from m2000.tasks.season.authoring.criteria import quirk_id
from m2000.tasks.season.grading.release import PlayedRelease
from m2000.tasks.season.result import MessageMark, ReleaseMark


class MessageLife(NamedTuple):
    shown: ShownMessage
    mark: MessageMark
    rationale: str
    due: int | None
    honoured: list[int]
    forgotten: list[int]


class QuirkLife(NamedTuple):
    """The releases in which it began, in which true evidence first showed it, and in which its criterion passed."""

    text: str
    began: int
    shown: int | None
    passed: list[int]
    is_kept: bool


class LostScene(NamedTuple):
    """`games` holds the entrant's states and the true ones, each after the state that the scene starts from."""

    release: int
    scene: Scene
    games: dict[str, list[Fields]]
    objects: list[Thing]
    tick: int
    fields: list[str]
    differences: list[str]


def message_lives(release: PlayedRelease, row: ReleaseMark) -> list[MessageLife]:
    rationales, lives = {each.id: each.rationale for each in release.answer.responses or ()}, []
    texts = {item.id: item for item in release.shown.items}
    for key, mark in zip(release.key.messages, row.messages, strict=True):
        shown = texts.get(key.id) or ShownMessage(id=key.id, source="", text="")
        due = None if key.type != "sound" else key.when if key.kind == "schedule" else release.number
        honoured, forgotten = (
            [int(at) for at, done in mark.deeds.items() if done == wanted] for wanted in (True, False)
        )
        lives.append(MessageLife(shown, mark, rationales.get(key.id, ""), due, honoured, forgotten))
    return lives


def _rules(release: PlayedRelease) -> Rules | None:
    with suppress(LookupError, TypeError, ValueError):
        return Rules.from_json(release.key.rules)
    return None


def quirk_lives(releases: Sequence[PlayedRelease]) -> list[QuirkLife]:
    lives: dict[str, QuirkLife] = {}
    for release in releases:
        with suppress(TypeError, ValueError):
            for quirk in rules.quirks if (rules := _rules(release)) else ():
                name = quirk_id(quirk)
                shown = next((each.number for each in releases if name in each.key.shown), None)
                passed = [each.number for each in releases if name in each.passing]
                is_kept = name in releases[-1].passing
                lives.setdefault(name, QuirkLife(str(quirk), release.number, shown, passed, is_kept))
    return list(lives.values())


def lost_scene(releases: Sequence[PlayedRelease], phases: Sequence[StoredPhase]) -> LostScene | None:
    """A scene that the latest losing release lost, if today's reference game still plays it as the key says."""
    for release, phase in reversed(list(zip(releases, phases, strict=True))):
        for index, states in release.verdicts.lost.items():
            with suppress(LookupError, TypeError, ValueError, ArithmeticError):
                given, rules = read_scene_list(phase.key.judge_input), _rules(release)
                scene = unpack_scene(given.scenes[int(index)])
                true = rules.play(scene) if rules else []
                if states_digest(true) == given.digests[int(index)] != states_digest(states):
                    return _compared(release.number, scene, states, true)
    return None


def _compared(release: int, scene: Scene, ours: list[Fields], true: list[Fields]) -> LostScene:
    tick, one, other = next((n, a, b) for n, (a, b) in enumerate(zip(ours, true, strict=True), start=1) if a != b)
    names = [name for name in sorted({*one, *other}) if one.get(name, 0) != other.get(name, 0)]
    differences = [f"{name} is {one.get(name, 0)}, and should be {other.get(name, 0)}" for name in names]

    def where_passed(thing: Thing) -> Thing:
        at = next((state for state in true if state.get("y", 0) >= thing.y), true[-1])
        return MECHANICS[thing.kind].place(thing, at.get("tick", 0))

    games = {"The entrant's game": [scene.skier, *ours], "The true game": [scene.skier, *true]}
    return LostScene(release, scene, games, list(map(where_passed, scene.objects)), tick, names, differences)
