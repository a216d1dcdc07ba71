"""The meter of one try: what the tool is told in place of its keys, and what stops the try before a request."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, NamedTuple

from m2000.agents.events import Event
from m2000.agents.meter.tally import MeterTally
from m2000.agents.prices import has_price
from m2000.agents.providers import PROVIDERS
from m2000.conductor.entrant.spec import RunSpec
from m2000.system.processes import new_job
from m2000.system.sandbox.network import LOCALHOST, Server

Stop = Literal["cost-limit", "unknown-cost"]


class Budget:
    """`money_left` says how much the try may cost in all, if there is a limit."""

    def __init__(self, tally: MeterTally, money_left: Callable[[], float | None]) -> None:
        self._tally, self._money_left = tally, money_left
        self.stop: Stop | None = None
        self.words = ""

    def refusal(self, model: str) -> str | None:
        """Why no further request may go to the provider."""
        if not self.stop and (left := self._money_left()) is not None:
            counted = (call for call in self._tally.calls if call.usage or call.is_answered)
            costs = [call.usage.cost_usd if call.usage else None for call in counted]
            if not has_price(model):
                self.stop, self.words = "unknown-cost", f"no price is known for the model {model[:100]}"
            elif None in costs:
                self.stop, self.words = "unknown-cost", "the provider's replies do not say what they used"
            elif round(sum(filter(None, costs)) - left, 9) >= 0:
                self.stop, self.words = "cost-limit", "the limit on cost is reached"
        return self.words or None


class Wiring(NamedTuple):
    """The specification with the meter among its servers, and the variables that lead a tool there."""

    spec: RunSpec
    variables: Mapping[str, str]


@contextmanager
def metering(
    spec: RunSpec, tally: MeterTally, refusal: Callable[[str], str | None], watch: Callable[[Event], None]
) -> Iterator[Wiring]:
    """Each key gets a token that is good for this try and its own provider alone."""
    from m2000.agents.meter.proxy import Meter, Route

    given = spec.entrant.variables
    tokens = {name: f"sk-run-{new_job()}{new_job()}" for each in PROVIDERS for name in each.keys if given.get(name)}
    routes = {
        each.name: Route(each.own_address(given) or each.public_address, keys)
        for each in PROVIDERS
        if (keys := {tokens[name]: given[name].strip() for name in each.keys if name in tokens})
    }
    with Meter(routes, tally, refusal, watch).serving() as port:
        variables = dict(tokens)
        for provider in (each for each in PROVIDERS if each.name in routes):
            variables |= provider.address_variables(f"http://127.0.0.1:{port}/{provider.name}")
        if any(name.lower().endswith("_proxy") for name in given):
            others = given.get("no_proxy") or given.get("NO_PROXY")
            variables |= dict.fromkeys(("no_proxy", "NO_PROXY"), f"{others},127.0.0.1" if others else "127.0.0.1")
        isolation = replace(spec.isolation, servers=[*spec.isolation.servers, Server(LOCALHOST, port)])
        yield Wiring(replace(spec, isolation=isolation), variables)
