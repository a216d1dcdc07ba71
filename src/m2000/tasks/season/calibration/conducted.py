"""A season's script as the entrant of a real run. It works inside this process, so no command can start it."""

import json
from pathlib import Path
from time import monotonic

from m2000.conductor.conduct import Progress, Supervisor, conduct
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.turn import OpenTurn, TurnOutcome
from m2000.conductor.opening import Assignment
from m2000.conductor.scripted import script_spec
from m2000.conductor.stored.folder import ANSWER_NAME, RunFolder
from m2000.conductor.stored.record import Turn
from m2000.games.variant import Variant
from m2000.system.digests import files_in
from m2000.system.files import write_texts
from m2000.system.git import Git
from m2000.tasks.season.authoring.plan import season_plan
from m2000.tasks.season.calibration.entrants import ENTRANTS, game_files
from m2000.tasks.season.scenario import SeasonScenario
from m2000.tasks.season.task import TASK


def conduct_season_script(
    name: str, scenario: SeasonScenario, variant: str, out: Path, sandboxed: bool, say: Progress
) -> RunFolder:
    script = ENTRANTS[name][1](season_plan(scenario.dials.model_dump_json(), Variant(variant)))

    def take_turn(turn: OpenTurn[Context]) -> TurnOutcome:
        began, place = monotonic(), turn.place
        packet = {name: path.read_text("utf-8") for name, path in files_in(place.packet).items()}
        rules, answer = script(packet, Git(place.workspace / ".git").text("rev-parse", "HEAD"))
        write_texts(place.workspace, game_files(rules) if rules else {})
        write_texts(place.packet, {ANSWER_NAME: json.dumps(answer)})
        return TurnOutcome(Turn(ending="exited", exit_status=0, seconds=round(monotonic() - began, 3), sandboxed=False))

    folder, spec = RunFolder(out / name), script_spec(name, sandboxed).hiding([out.resolve()])
    conduct(folder, Assignment(TASK, scenario, variant=variant), spec, take_turn, Supervisor(say, say))
    return folder
