"""Adding up the usage that a tool's events report."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from m2000.agents.events import Event, applies, text_at, values_at
from m2000.agents.recipe import UsageRule
from m2000.documents.scores.usage import AMOUNTS, Usage


class UsageCount:
    """Adds up one phase's usage. `before` is what the chat had used when the phase began."""

    def __init__(self, rules: Sequence[UsageRule], before: Usage, model: str | None) -> None:
        self._before, self._model = before, model
        self._reports = [(rule, dict[str, dict[str, float]]()) for rule in rules]

    def take(self, event: Event) -> None:
        for rule, reports in self._reports:
            if applies(rule, event):
                self._model = text_at(event, rule.model)[:200] or self._model
                name = (text_at(event, rule.id) or str(len(reports))) if rule.covers == "call" else ""
                numbers = {amount: _numbers(event, getattr(rule, amount)) for amount in AMOUNTS}
                if report := {amount: sum(found) for amount, found in numbers.items() if found}:
                    reports[name] = report

    def usage(self) -> Usage:
        found: dict[str, Any] = {}
        for (rule, reports), amount in product(self._reports, AMOUNTS):
            if amount not in found and (counts := [each[amount] for each in reports.values() if amount in each]):
                before = (getattr(self._before, amount) or 0) if rule.covers == "chat" else 0
                own = sum(counts) - before if sum(counts) >= before else sum(counts)  # the tool began a new count
                found[amount] = min(round(own, 6), 10**9) if amount == "cost_usd" else min(int(own), 10**15)
        if not found.get("cost_usd") and found.get("output_tokens"):
            found["cost_usd"] = None  # tools write 0 for a model whose price they do not know
        return Usage(**found, model=self._model)


def _numbers(event: Event, paths: Sequence[str]) -> list[float]:
    return [n for path in paths for n in values_at(event, path) if isinstance(n, int | float) and 0 <= n < 10**15]
