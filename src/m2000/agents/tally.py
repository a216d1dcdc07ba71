"""Adding up the usage that a tool's events report."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from m2000.agents.events import Event, applies, text_at, values_at
from m2000.agents.prices import cost_of
from m2000.agents.recipe import UsageRule
from m2000.documents.scores.usage import AMOUNTS, Usage

_PRICED_APART = ("cache_write_tokens", "hour_cache_write_tokens")


class Report(NamedTuple):
    amounts: dict[str, float]
    model: str | None


class UsageCount:
    """Adds up one phase's usage. `before` is what the chat had used when the phase began."""

    def __init__(self, rules: Sequence[UsageRule], before: Usage, model: str | None) -> None:
        self._before, self._model = before, model
        self._reports = [(rule, dict[str, Report]()) for rule in rules]

    def take(self, event: Event) -> None:
        for rule, reports in self._reports:
            if applies(rule, event):
                own_model = text_at(event, rule.model)[:200]
                self._model = own_model or self._model
                name = (text_at(event, rule.id) or str(len(reports))) if rule.covers == "call" else ""
                numbers = {amount: _numbers(event, getattr(rule, amount)) for amount in (*AMOUNTS, *_PRICED_APART)}
                if amounts := {amount: sum(found) for amount, found in numbers.items() if found}:
                    reports[name] = Report(amounts, own_model)

    def usage(self) -> Usage:
        """The first rule that has counted tokens gives them all. The cost may come from another."""
        counted = [(rule, self._own(rule, list(reports.values()))) for rule, reports in self._reports if reports]
        found: dict[str, Any] = {}
        for _, reports in counted:
            for amount in (name for name in AMOUNTS if name not in found):
                if counts := [each.amounts[amount] for each in reports if amount in each.amounts]:
                    found[amount] = (
                        min(round(sum(counts), 6), 10**9) if amount == "cost_usd" else min(int(sum(counts)), 10**15)
                    )
        rule, reports = next((each for each in counted if "output_tokens" in each[1][0].amounts), (None, []))
        if not found.get("cost_usd") and reports:  # tools write 0 for a model whose price they do not know
            costs = [
                cost_of(each.amounts, each.model or self._model, is_one_call=bool(rule and rule.per_request))
                for each in reports
            ]
            found["cost_usd"] = None if None in costs else min(round(sum(filter(None, costs)), 6), 10**9)
        models = ", ".join(dict.fromkeys(each.model for each in reports if each.model))[:200]
        return Usage(**found, model=models or self._model, partial=bool(rule and rule.partial))

    def _own(self, rule: UsageRule, reports: list[Report]) -> list[Report]:
        """The phase's share of a count of the whole chat.

        The tool has begun a new count if taking away the earlier phases would leave less than other events show.
        """
        if rule.covers != "chat":
            return reports
        [(amounts, model)] = reports
        others = (found.values() for other, found in self._reports if other.covers != "chat")
        least = max((sum(each.amounts.get("input_tokens", 0) for each in found) for found in others), default=0)
        own = {name: number - (getattr(self._before, name, None) or 0) for name, number in amounts.items()}
        if min(own.values()) < 0 or own.get("input_tokens", least) < least:
            return reports
        return [Report(own, model)]


def _numbers(event: Event, paths: Sequence[str]) -> list[float]:
    """A path with a minus before it is taken away."""
    found = [
        -number if path.startswith("-") else number
        for path in paths
        for number in values_at(event, path.removeprefix("-"))
        if isinstance(number, int | float) and 0 <= number < 10**15
    ]
    return found if sum(found) >= 0 else []
