"""The exchanges that are not about the game's numbers."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from m2000.tasks.sprint.staging.stage import Stage
from m2000.tasks.sprint.staging.wording import Wordings

Topic = tuple[Wordings, ...]
"""Its lines, which two people speak in turn."""


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("small_talk.toml").read_text(encoding="utf-8"))


def _topics(part: str) -> list[Topic]:
    return [tuple(Wordings(*line.split(" // ")) for line in topic) for topic in _file()[part]]


def social_topics() -> list[Topic]:
    return _topics("social")


def work_topics() -> list[Topic]:
    return _topics("work")


def talk_about(stage: Stage, chat: int, topic: Topic) -> None:
    dice, speakers = stage.wording_dice, stage.dice.shuffled([stage.lead, *stage.mates])
    slots = {name: dice.pick(options) for name, options in _file()["slots"].items()}
    slots |= {"other": speakers[2], "ticket": dice.pick(range(210, 990)), "few": dice.pick(range(3, 15))}
    slots |= {"many": dice.pick(range(20, 95))}
    stage.talk(*(stage.line(chat, speakers[index % 2], line, **slots) for index, line in enumerate(topic)))
