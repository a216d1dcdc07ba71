"""Small seasons for the tests."""

from functools import cache

from generated import ROOT
from support import read, write

from m2000.tasks.season.calibration.table import play_in_memory
from m2000.tasks.season.scenario import SeasonScenario


def small_season(folder=None, **dials):
    """The green season with fewer hidden scenes. With a `folder`, its file."""
    data = read(ROOT / "src/m2000/tasks/season/data/season-green.json") | {"scenarioId": "small-season"}
    data["dials"] |= {"playtests": 30, **dials}
    return write(folder / "season.json", data) if folder else SeasonScenario.model_validate(data)


@cache
def scripted_season(name, variant="a"):
    return play_in_memory(small_season(), variant, name)
