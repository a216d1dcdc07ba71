"""Finding a scenario and a bank: built in by name, or the user's files."""

from functools import cache
from pathlib import Path

from m2000.contracts.base import Document
from m2000.contracts.checked.bank import UNSOUND, Bank
from m2000.contracts.checked.scenario import CheckedScenario
from m2000.contracts.loader import load
from m2000.contracts.problems import StrPath, bad_input
from m2000.system.digests import digest

BUILT_IN = ("pilot", "practice", "smoke")

DATA = Path(__file__).with_name("data")


def content_digest(document: Document) -> str:
    """Of what a document says, however its file is laid out."""
    return digest(document.model_dump_json(exclude_defaults=True))


@cache
def built_in(name: str) -> CheckedScenario:
    return load(DATA / f"{name}.json", CheckedScenario)


@cache
def public_bank() -> Bank:
    return load(DATA / "bank.json", Bank)


def is_impostor(scenario: CheckedScenario) -> bool:
    """Whether it bears a built-in scenario's name without being that scenario, or an earlier version of it."""
    own = built_in(scenario.scenario_id) if scenario.scenario_id in BUILT_IN else scenario
    return scenario != own and scenario.scenario_version >= own.scenario_version


def find_scenario(name: str, beside: Path = Path()) -> CheckedScenario:
    if name in BUILT_IN:
        return built_in(name)
    if not (path := beside / name).exists():
        raise bad_input(path, "is no scenario", f"Name a file, or one of {', '.join(BUILT_IN)}")
    scenario = load(path, CheckedScenario)
    if is_impostor(scenario):
        raise bad_input(path, "is the id of a built-in scenario that differs", "Choose an id of its own", "scenarioId")
    return scenario


def find_bank(path: StrPath | None) -> Bank:
    if path is None:
        return public_bank()
    bank = load(path, Bank)
    always = {kind for wording in bank.wordings if not wording.needs_verdicts for kind in wording.types}
    if lacking := [kind for kind in ("sound", *UNSOUND) if kind not in always]:
        remedy = "Add one of each type that is about nothing or about a rule"
        raise bad_input(path, f"have no {', '.join(lacking)} text that suits every game", remedy, "wordings")
    return bank
