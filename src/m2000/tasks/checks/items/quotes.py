"""What items say about a check: its diagnosis and its rule, true or false, in one style."""

from functools import cache

from m2000.games.variant import Variant
from m2000.tasks.checks.judgement import CheckVerdict
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.protocol.conditions import names_in
from m2000.tasks.checks.verdict_history import COUNTED


def true_diagnosis(verdict: CheckVerdict) -> str:
    """Only from measurements that repeat: an error's words and a driver's own numbers differ from run to run."""
    if verdict.skipped:
        return "its challenge was refused, so it was skipped"
    if not verdict.failures:
        return "the game gave the judge no usable reply"
    failure = verdict.failures[0]
    if failure.source == "driver-reported":
        return f"required `{failure.required}`, which did not hold"
    return f"required `{failure.required}`, observed `{failure.observed}`"


def false_diagnosis(check: str, variant: Variant) -> str:
    simple = [condition for condition in _conditions(check) if len(names_in(condition)) == 1]
    condition = variant.pick(simple, "condition", check)
    match condition.split():
        case [name]:
            value = "false"
        case ["not", name]:
            value = "true"
        case [name, ">" | ">=" as comparison, bound]:
            below = float(bound) * variant.pick((0.2, 0.4, 0.6, 0.8), "value", check)
            value = f"{below:g}" if below or comparison == ">" else "-12.5"
        case [name, _, bound]:
            value = f"{float(bound) + variant.pick(range(1, 9), 'value', check):g}"
    if CHECKS[check].sources.get(name, CHECKS[check].source) == "driver-reported":
        return f"required `{condition}`, which did not hold"
    return f"required `{condition}`, observed `{name} = {value}`"


def _conditions(check: str) -> list[str]:
    return [*CHECKS[check].needs, *CHECKS[check].passes]


@cache
def thresholds() -> dict[str, list[str]]:
    """The conditions of each counted check that compare a measure with a number other than 0."""
    found = {
        check: [c for c in _conditions(check) if len(names_in(c)) == 1 and len(c.split()) == 3 and float(c.split()[2])]
        for check in COUNTED
    }
    return {check: conditions for check, conditions in found.items() if conditions}


def rule(check: str, true: bool, variant: Variant) -> str:
    condition = variant.pick(thresholds()[check], "rule", check)
    if true:
        return condition
    name, comparison, bound = condition.split()
    others = (f"{name} {comparison} {float(bound) * factor:.10g}" for factor in (0.5, 2, 3, 5))
    # A number that the check uses for one of its marks would make the item arguable.
    return variant.pick([other for other in others if f"'{other}'" not in repr(CHECKS[check])], "stale", check)
