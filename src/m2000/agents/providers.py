"""The model providers whose interfaces m2000 knows, and the variables by which tools find them."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Provider(NamedTuple):
    """`addresses` are the variables that name its base URL, each with what tools expect at the end of that."""

    name: str
    keys: tuple[str, ...]
    addresses: Mapping[str, str]
    public_address: str

    def own_address(self, variables: Mapping[str, str]) -> str | None:
        """The base URL that the operator has named, without such an ending."""
        for name, ending in self.addresses.items():
            if address := variables.get(name, "").strip().rstrip("/"):
                return address.removesuffix(ending)
        return None

    def address_variables(self, address: str) -> dict[str, str]:
        """Tools differ in the variable that they read, and one that finds none would send its key to the public."""
        return {name: address + ending for name, ending in self.addresses.items()}


PROVIDERS = (
    Provider(
        "anthropic",
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        {"ANTHROPIC_BASE_URL": "", "ANTHROPIC_API_BASE": ""},
        "https://api.anthropic.com",
    ),
    Provider(
        "openai",
        ("OPENAI_API_KEY", "CODEX_API_KEY"),
        {"OPENAI_BASE_URL": "", "OPENAI_API_BASE": ""},
        "https://api.openai.com/v1",
    ),
    Provider(
        "google",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
        {"GOOGLE_GEMINI_BASE_URL": "", "GEMINI_API_BASE": "/v1beta"},
        "https://generativelanguage.googleapis.com",
    ),
)
KEY_VARIABLES = frozenset(name for provider in PROVIDERS for name in provider.keys)
ADDRESS_VARIABLES = frozenset(name for provider in PROVIDERS for name in provider.addresses)

SUBSCRIPTION = "CLAUDE_CODE_OAUTH_TOKEN"

_OWN_ADDRESS = re.compile(r"""(?i)(base[_-]?url|api[_-]?base)\\?["']?\s*[=: ]\s*\\?["']?https?://""")


def names_an_address(text: str) -> bool:
    """Whether a command or a file of settings sends a tool to a provider by itself."""
    return bool(_OWN_ADDRESS.search(text))


class Cloud(NamedTuple):
    """A cloud's login is passed on only to a tool that is to use it, since it opens more than models."""

    switches: tuple[str, ...]
    model_prefixes: tuple[str, ...]
    secrets: tuple[str, ...]
    settings: tuple[str, ...]


CLOUDS = {
    "Bedrock": Cloud(
        ("CLAUDE_CODE_USE_BEDROCK",),
        ("bedrock/", "amazon-bedrock/"),
        ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"),
        ("AWS_REGION", "AWS_REGION_NAME", "AWS_DEFAULT_REGION", "AWS_PROFILE", "ANTHROPIC_BEDROCK_BASE_URL"),
    ),
    "Vertex": Cloud(
        ("CLAUDE_CODE_USE_VERTEX", "GOOGLE_GENAI_USE_VERTEXAI"),
        ("vertex_ai/", "google-vertex"),
        (),
        (
            *("GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION"),
            *("ANTHROPIC_VERTEX_PROJECT_ID", "ANTHROPIC_VERTEX_BASE_URL", "VERTEXAI_PROJECT", "VERTEXAI_LOCATION"),
        ),
    ),
    "Azure": Cloud(
        ("CLAUDE_CODE_USE_FOUNDRY",),
        ("azure/", "azure_ai/"),
        ("ANTHROPIC_FOUNDRY_API_KEY", "AZURE_API_KEY", "AZURE_OPENAI_API_KEY"),
        (
            *("ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_FOUNDRY_BASE_URL", "AZURE_API_BASE", "AZURE_API_VERSION"),
            *("AZURE_RESOURCE_NAME", "AZURE_OPENAI_ENDPOINT"),
        ),
    ),
}


def cloud_in_use(variables: Mapping[str, str], model: str | None) -> str | None:
    for name, cloud in CLOUDS.items():
        is_switched_on = any(variables.get(switch, "").lower() not in ("", "0", "false") for switch in cloud.switches)
        if is_switched_on or (model or "").startswith(cloud.model_prefixes):
            return name
    return None
