"""What people are shown of a sprint."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from m2000.conductor.task.parts import Presenter, StoredPhase
from m2000.documents.text import shorten
from m2000.games.build import GameFolder
from m2000.games.skiing.driver import build_scene_game
from m2000.games.skiing.playthrough import ski_down
from m2000.tasks.sprint.grading.grader import right_so_far
from m2000.tasks.sprint.grading.patterns import outcomes_by_kind
from m2000.tasks.sprint.judging.judge import read_sprint_verdicts
from m2000.tasks.sprint.result import SprintResult
from m2000.tasks.sprint.scenario import SprintScenario
from m2000.tasks.sprint.situations.catalogue import KINDS
from m2000.visual.playthrough import Play


class SprintPresenter(Presenter):
    def progress(self, scenario: SprintScenario, phases: Sequence[StoredPhase]) -> Sequence[str]:
        """An entrant may be reading along, so it says nothing of the situations."""
        error = read_sprint_verdicts(phases[-1].verdicts).error
        return [shorten(error.splitlines()[0].rstrip(":"), 100) if error else "the game plays"]

    def summary(self, result: SprintResult) -> Sequence[str]:
        lines = ["", f"  {'Situations':<52}right  undone  wrong"]
        for kind, counts in outcomes_by_kind(result.situations).items():
            row = f"  {KINDS[kind].title:<52}{counts['right']:5}{counts['undone']:8}{counts['wrong']:7}"
            lines.append(f"{row}  and {counts['dropped']} dropped" if counts["dropped"] else row)
        return lines

    def phase_figures(self, result: SprintResult) -> Sequence[Mapping[str, object]]:
        rows = []
        for chat in result.chats:
            counts = Counter(mark.outcome for mark in result.situations if mark.due == chat.chat)
            kept = {f"kept_{place}_bytes": size for place, size in chat.kept or ()}
            rows.append({"right": counts["right"], "undone": counts["undone"], "wrong": counts["wrong"], **kept})
        return rows

    def page(
        self, scenario: SprintScenario, phases: Sequence[StoredPhase], result: SprintResult
    ) -> tuple[Path, dict[str, object]]:
        return Path(__file__).with_name("page.html.j2"), {
            "kinds": KINDS,
            "by_kind": outcomes_by_kind(result.situations),
            "series": [("right", right_so_far(result.situations, len(result.chats)))],
            "item_ids": [mark.id for mark in result.situations],
        }

    def player(self, scenario: object, game: GameFolder) -> Play:
        return partial(ski_down, build_scene_game(game))
