"""A script as the entrant of a sprint: in memory, or in a real run. It works inside this process."""

from pathlib import Path
from time import monotonic
from typing import cast

from m2000.conductor.conduct import Progress, Supervisor, conduct
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.memory import MemoryTurn, conduct_in_memory
from m2000.conductor.opening import Assignment
from m2000.conductor.scripted import script_spec, scripted
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.stored.record import Turn
from m2000.conductor.task.parts import StoredPhase
from m2000.conductor.task.scoring import score_phases
from m2000.documents.digests import digest
from m2000.games.variant import Variant
from m2000.system.files import write_texts
from m2000.tasks.sprint.authoring.plan import sprint_plan
from m2000.tasks.sprint.calibration.files import ProjectFiles
from m2000.tasks.sprint.calibration.scripts import SCRIPTS
from m2000.tasks.sprint.result import SprintResult
from m2000.tasks.sprint.scenario import SprintScenario
from m2000.tasks.sprint.task import TASK


class ScriptPlayer:
    def __init__(self, name: str, scenario: SprintScenario, variant: str) -> None:
        self._plan, self._dials = sprint_plan(scenario.dials.model_dump_json(), Variant(variant)), scenario.dials
        self._script = SCRIPTS[name].new(self._plan)

    def play(self, chat: int, texts: dict[str, str]) -> str:
        """Change the project's `texts`, and return the reply."""
        is_new_machine = chat == self._dials.last_before_handover + 1
        self._script.handle(chat, self._plan.chats[chat - 1].lines, files := ProjectFiles(texts), is_new_machine)
        return "".join(f"{line}\n" for line in files.reply)


def play_in_memory(name: str, scenario: SprintScenario, variant: str) -> list[StoredPhase]:
    """The real judge plays the game. It needs no sandbox, as the code is m2000's own."""
    player, chats = ScriptPlayer(name, scenario, variant), iter(range(1, scenario.dials.chats + 1))

    def take_turn(turn: MemoryTurn) -> None:
        player.play(next(chats), turn.files)

    return conduct_in_memory(Assignment(TASK, scenario, variant=variant), script_spec(name), take_turn)


def scripted_result(name: str, scenario: SprintScenario, variant: str) -> SprintResult:
    phases = play_in_memory(name, scenario, variant)
    return cast(SprintResult, score_phases(TASK, scenario, scripted(name), phases, [], digest(name)))


def conduct_sprint_script(
    name: str, scenario: SprintScenario, variant: str, out: Path, sandboxed: bool, say: Progress
) -> RunFolder:
    player, heard = ScriptPlayer(name, scenario, variant), 0

    def take_turn(turn: OpenTurn[Context]) -> TurnOutcome:
        nonlocal heard
        began, workspace = monotonic(), turn.place.workspace
        texts = {path.relative_to(workspace).as_posix(): path.read_text("utf-8") for path in workspace.glob("*/*.py")}
        for missed in range(heard + 1, turn.number):  # the run was resumed, and the script's memory was in a process
            player.play(missed, dict(texts))
        turn.place.reply.write_text(player.play(heard := turn.number, texts), "utf-8")
        write_texts(workspace, texts)
        return TurnOutcome(Turn(ending="exited", exit_status=0, seconds=round(monotonic() - began, 3), sandboxed=False))

    folder, spec = RunFolder(out / name), script_spec(name, sandboxed).hiding([out.resolve()])
    conduct(folder, Assignment(TASK, scenario, variant=variant), spec, take_turn, Supervisor(say, say))
    return folder
