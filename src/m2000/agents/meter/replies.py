"""Reading a provider's reply as it streams past: what it cost, and whether it ended in an error."""

import json
import re
from typing import Any, NamedTuple

from m2000.agents.events import Event, LineReader, file_events
from m2000.agents.prices import price_of
from m2000.documents.scores.usage import Usage

MAX_PLAIN_BYTES = 32 * 2**20


class Interface(NamedTuple):
    """How `genai_prices` knows a kind of request, and the field in which its reply has the usage."""

    provider: str
    flavour: str
    usage: str = "usage"


_INTERFACES = {
    r"/messages$": Interface("anthropic", "default"),
    r"/responses(/compact)?$": Interface("openai", "responses"),
    r"/completions$": Interface("openai", "chat"),
    r"/embeddings$": Interface("openai", "embeddings"),
    r":(streamG|g)enerateContent$": Interface("google", "default", "usageMetadata"),
}


def interface_of(path: str) -> Interface | None:
    """None for a request that asks no model, such as one that lists models or counts tokens."""
    return next((interface for pattern, interface in _INTERFACES.items() if re.search(pattern, path)), None)


class ReplyReader:
    def __init__(self, interface: Interface, model: str, is_stream: bool) -> None:
        self._interface, self._model, self._is_stream = interface, model, is_stream
        self._lines, self._plain, self._usage = LineReader(), bytearray(), dict[str, Any]()
        self.error = ""
        """What the provider said, if it broke off a reply that had begun well."""
        self.is_whole = False
        """Whether the event that ends the reply has come. A tool may hang up as soon as it has that."""

    def feed(self, chunk: bytes) -> None:
        if self._is_stream:
            for line in (event.get("line", "") for event in self._lines.events(chunk)):
                if line.startswith("data:"):
                    self._take(next(file_events(line[5:].strip().encode(errors="replace"))))
        elif len(self._plain) < MAX_PLAIN_BYTES:
            self._plain += chunk

    def end(self) -> None:
        self.feed(b"\n")
        if not self._is_stream:
            # Gemini sends a list of parts when it is not asked for events.
            whole = next(file_events(b'{"parts": [%s]}' % bytes(self._plain).strip().strip(b"[]")))
            for part in whole.get("parts", ()):
                self._take(part if isinstance(part, dict) else {})
        self.is_whole = True

    def _take(self, event: Event) -> None:
        """Anthropic's usage comes in two events, and later numbers take the place of earlier ones."""
        for part in (event, event.get("message"), event.get("response")):
            if isinstance(part, dict):
                if isinstance(usage := part.get(self._interface.usage), dict):
                    self._usage |= {name: number for name, number in usage.items() if number is not None}
                if isinstance(model := part.get("model") or part.get("modelVersion"), str):
                    self._model = model
                if error := part.get("error"):
                    self.error = json.dumps(error)
        if event.get("type") in ("message_stop", "response.completed") or event.get("line", "").strip() == "[DONE]":
            self.is_whole = True

    def usage(self, asked_for: str) -> Usage | None:
        """None if the reply has none. A gateway may answer under a name that has no price."""
        import genai_prices

        interface = self._interface
        reply = {interface.usage: self._usage}  # a model that it does not know would be an error
        try:
            used = genai_prices.extract_usage(reply, provider_id=interface.provider, api_flavor=interface.flavour).usage
            cost = next((cost for name in (self._model, asked_for) if (cost := price_of(used, name)) is not None), None)
            return (
                Usage(
                    input_tokens=int(used.input_tokens),
                    cached_tokens=int(used.cache_read_tokens),
                    output_tokens=int(used.output_tokens),
                    cost_usd=cost,
                    model=self._model[:200] or None,
                )
                if self._usage
                else None
            )
        except (ValueError, TypeError, LookupError):
            return None
