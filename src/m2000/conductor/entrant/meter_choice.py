"""Whether an entrant's requests go through the meter."""

from m2000.agents.providers import ADDRESS_VARIABLES, KEY_VARIABLES, SUBSCRIPTION, names_an_address
from m2000.conductor.entrant.access import operators_texts
from m2000.conductor.entrant.spec import RunSpec


def why_unmetered(spec: RunSpec) -> str | None:
    """A tool that would send the meter's token to another place than the meter must keep its real key."""
    entrant, variables = spec.entrant, spec.entrant.variables
    if not entrant.wants_meter:
        return "--no-meter is given"
    if way := "a subscription" if variables.get(SUBSCRIPTION) else entrant.cloud:
        return f"the meter cannot carry a login by {way}"
    if entrant.agent and not entrant.agent.recipe.metered:
        return "its recipe does not allow that"
    if not any(variables.get(name) for name in KEY_VARIABLES):
        return "it is given no key of Anthropic, OpenAI or Google"
    return why_it_has_its_own_address(spec)


def why_it_has_its_own_address(spec: RunSpec) -> str | None:
    entrant = spec.entrant
    texts = {name: value for name, value in entrant.variables.items() if name not in ADDRESS_VARIABLES}
    texts["its command"] = " ".join(entrant.agent.arguments) if entrant.agent else entrant.shell_command
    texts |= {path.name: text for path, text in operators_texts(spec).items()}
    return next((f"{name} names a base URL of its own" for name, text in texts.items() if names_an_address(text)), None)


def withheld_keys(spec: RunSpec) -> list[str]:
    """The variables whose real values stay outside the sandbox."""
    return (
        []
        if why_unmetered(spec)
        else [name for name, key in spec.entrant.variables.items() if key and name in KEY_VARIABLES]
    )
