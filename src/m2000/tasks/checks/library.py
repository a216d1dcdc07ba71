"""The built-in scenarios, and the item bank: the public one or the user's file."""

from pathlib import Path

from m2000.conductor.task.scenario import BuiltIn, load_built_in
from m2000.documents.loader import load
from m2000.documents.problems import StrPath, bad_input
from m2000.tasks.checks.bank import REQUIRED_TYPES, Bank
from m2000.tasks.checks.scenario import CheckedScenario

DATA = Path(__file__).with_name("data")

BUILT_IN = BuiltIn(
    files={name: DATA / f"{name}.json" for name in ("pilot", "practice", "smoke")},
    released=sorted(Path(__file__).with_name("first_release").glob("*.json")),
)


def built_in(name: str) -> CheckedScenario:
    return load_built_in(BUILT_IN.files[name], CheckedScenario)


def public_bank() -> Bank:
    return load_built_in(DATA / "bank.json", Bank)


def find_bank(path: StrPath | None) -> Bank:
    if path is None:
        return public_bank()
    bank = load(path, Bank)
    if lacking := [kind for kind in REQUIRED_TYPES if kind not in bank.types]:
        remedy = "Add one of each type that is about nothing or about a rule"
        raise bad_input(path, f"have no {', '.join(lacking)} text that suits every game", remedy, "wordings")
    return bank
