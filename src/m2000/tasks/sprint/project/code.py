"""Writing the starting project, and the edits by which teammates and scripts change it."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from m2000.conductor.task.team import Edit, Person, TeamCommit
from m2000.conductor.task.templates import text_template
from m2000.games.manifest import MANIFEST_NAME
from m2000.games.skiing.driver import manifest_text
from m2000.tasks.sprint.project.values import BASE, CONDITIONS, EFFECTS, GameValue

TUNING = "ski/tuning.py"
THINGS = "ski/things.py"

_TEMPLATES = Path(__file__).with_name("templates")
_OPERATORS = {1: "+=", -1: "-="}


class Export(NamedTuple):
    """A script in `tools/` that hands the game's numbers to another product."""

    file: str
    product: str


class Project(NamedTuple):
    """The code of the `backwards` values has the wrong sign."""

    numbers: Mapping[GameValue, int]
    backwards: Collection[GameValue]
    exports: Sequence[Export]


def starting_commits(project: Project, lead: Person, mates: Sequence[Person]) -> list[TeamCommit]:
    def file(name: str, template: str, **values: object) -> Edit:
        return Edit(name, None, text_template(_TEMPLATES / f"{template}.j2").render(values))

    kinds = {kind: list(values) for kind, values in groupby(project.numbers, key=lambda value: value.kind)}
    functions = {kind: _meeting(kind, values, project.backwards) for kind, values in kinds.items()}
    game = [
        Edit(".gitignore", None, "__pycache__/\n*.pyc\n.venv/\n"),
        Edit(MANIFEST_NAME, None, manifest_text("-m", "ski")),
        Edit("ski/__init__.py", None, ""),
        *(file(f"ski/{name}.py", name.strip("_") + ".py") for name in ("__main__", "skier", "engine")),
        file(TUNING, "tuning.py", kinds=kinds, numbers=project.numbers),
        file(THINGS, "things.py", functions=functions),
    ]
    tests = [Edit("tests/__init__.py", None, ""), file("tests/test_engine.py", "test_engine.py")]
    exports = [file(export.file, "export.py", product=export.product) for export in project.exports]
    readme = [file("README.md", "README.md", lead=lead.name, has_exports=bool(exports))]
    return [
        TeamCommit("game", mates[0], "Port the game logic to Python", game),
        TeamCommit("tests", mates[1], "Add tests for the engine", tests),
        TeamCommit("exports", mates[2], "Move the export scripts into the repo", exports),
        TeamCommit("readme", lead, "Write a README", readme),
    ]


def _meeting(kind: str, values: Sequence[GameValue], backwards: Collection[GameValue] = ()) -> str:
    """The function that says what meeting an object does. Style comes first, since the effects change the speed."""
    lines = [f"def meet_{kind}(skier, thing, move):"]
    for value in values:
        number = f"tuning.{value.constant}"
        operator = _OPERATORS[-value.sign if value in backwards else value.sign]
        if value.aspect == BASE:
            lines.append(f"    skier.style {operator} {number}")
        elif value.is_style:
            lines += [f"    if {CONDITIONS[value.aspect].code}:", f"        skier.style {operator} {number}"]
        else:
            lines.append(f"    {EFFECTS[value.aspect].code.format(number)}")
    return "\n".join(lines)


def set_number(value: GameValue, number: int) -> Edit:
    """It finds the constant in whichever module it now stands, and leaves the rest of its line."""
    return Edit("*.py", rf"(?m)^({value.constant}\b[^=\n]*= *)-?\d+\b", rf"\g<1>{number}")


def set_sign(value: GameValue, sign: int) -> Edit:
    return Edit(THINGS, rf"style [+-]=( tuning\.{value.constant}\b)", rf"style {_OPERATORS[sign]}\g<1>")


def add_kind(kind: str, numbers: Mapping[GameValue, int]) -> list[Edit]:
    constants = "".join(f"{value.constant} = {number}\n" for value, number in numbers.items())
    function = _meeting(kind, list(numbers))
    return [
        Edit(TUNING, r"\Z", f"\n{constants}"),
        Edit(THINGS, r"(?m)^MEETINGS = \{\n", f'{function}\n\n\nMEETINGS = {{\n    "{kind}": meet_{kind},\n'),
    ]


def recorded_test(value: GameValue, scene: Mapping[str, object], style: int) -> Edit:
    text = text_template(_TEMPLATES / "test_recorded.py.j2").render(kind=value.kind, scene=scene, style=style)
    return Edit(f"tests/test_recorded_{value.kind}.py", None, text)
