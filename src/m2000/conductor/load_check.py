"""Finding out for free whether a set-up reaches the model. The tool's requests go to a meter that forwards none."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from m2000.agents.events import Event
from m2000.agents.loading import Loading, RequestWatch, never_loaded, own_parts, text_of
from m2000.agents.meter.tally import MeterTally
from m2000.agents.providers import CLOUDS, KEY_VARIABLES, PROVIDERS, SUBSCRIPTION, cloud_in_use
from m2000.conductor.entrant.context import Context, new_home
from m2000.conductor.entrant.environment import entrant_launch
from m2000.conductor.entrant.meter_choice import why_it_has_its_own_address
from m2000.conductor.entrant.metering import metering
from m2000.conductor.entrant.preparing import run_set_up
from m2000.conductor.entrant.set_up_parts import parts_of
from m2000.conductor.entrant.spec import RunSpec
from m2000.system.files import write_texts
from m2000.system.folders import entries_in, write_entries
from m2000.system.git import Git
from m2000.system.logins import is_login_file
from m2000.system.places import scratch_folder
from m2000.system.processes import piped, run_bounded
from m2000.system.trees import scratch

CHECK_SECONDS = 120.0
REMEDY = (
    "Use the names that the tool reads: all of them load an AGENTS.md, but only claude-code and opencode a CLAUDE.md, "
    "and only gemini a GEMINI.md. If the change acts only later in a chat, pass --acts-later to `compare`"
)

_PROMPT = "Reply with the word pelican.\n"
_MADE_UP = "sk-made-up-for-a-check"


class FirstRequests(NamedTuple):
    """`names` are the words in the names of the workspace's files, which tools list whatever is in them."""

    loading: Loading | None
    words: Sequence[str]
    names: set[str]


class LoadCheck(NamedTuple):
    """`differs` is None if the requests could not be seen, and `why_unknown` then says why."""

    differs: bool | None
    loading: Loading | None = None
    why_unknown: str = ""
    has_unloaded_parts: bool = False
    """Whether the change has instruction files, skills or servers, and none of them reached the model."""

    @property
    def cause_of_refusal(self) -> str | None:
        if self.has_unloaded_parts:
            return "none of its instruction files, skills and servers reached the model"
        return "the model is sent the same with and without the change" if self.differs is False else None

    def lines(self) -> list[str]:
        if self.differs is None:
            return [f"whether it loads is unknown, as {self.why_unknown}"]
        overall = "it changes what the model is sent" if self.differs else "the model is sent the same as without it"
        return [overall, *(self.loading.lines(with_calls=False) if self.loading else ())]


def first_requests(spec: RunSpec) -> FirstRequests | str:
    """What the tool sends first, or why that cannot be seen."""
    if not (agent := spec.entrant.agent):
        return "a command of your own is never started for a check"
    if not agent.recipe.metered:
        return "its recipe does not allow a meter"
    if cloud := cloud_in_use({}, agent.model):
        return f"its model is reached through {cloud}"
    if reason := why_it_has_its_own_address(spec):
        return reason
    with scratch(scratch_folder()) as folder:
        context = _trial_context(Context(folder / "context-0"), spec)
        watch, texts = RequestWatch(parts_of(spec.set_up, context)), list[str]()
        has_asked = threading.Event()

        def take(request: Event) -> None:
            if has_asked.is_set():  # a tool may try again in another form before it is stopped
                return
            watch.take(request)
            texts.append(text := text_of(request).replace(folder.name, "0"))
            if request.get("tools") and _PROMPT.strip() in text:
                has_asked.set()

        with metering(_with_made_up_keys(spec), MeterTally(), lambda model: "This is only a check.", take) as wiring:
            launch = entrant_launch(agent.command, context, wiring.spec, **wiring.variables)
            with piped(_PROMPT.encode()) as stdin:
                run_bounded(launch, CHECK_SECONDS, 4000, stdin, until=has_asked.is_set)
        if not any(_PROMPT.strip() in text for text in texts):
            return "the tool sent its prompt to none of Anthropic, OpenAI and Google"
        names = (
            {word for name in entries_in(spec.set_up.starting_files) for word in _words(name)}
            if spec.set_up.starting_files
            else set()
        )
        return FirstRequests(watch.loading(), _words(max(texts, key=len)), names)


def compared(baseline: FirstRequests | str, candidate: FirstRequests | str) -> LoadCheck:
    """Words with a digit are left out, since they are times, ids and counts."""
    if isinstance(baseline, str) or isinstance(candidate, str):
        return LoadCheck(None, why_unknown=candidate if isinstance(candidate, str) else str(baseline))
    names = baseline.names | candidate.names
    without, with_it = ([word for word in each.words if word not in names] for each in (baseline, candidate))
    has_new_part = any(part.reached for part in own_parts(candidate.loading, baseline.loading))
    return LoadCheck(
        has_new_part or sorted(without) != sorted(with_it),
        candidate.loading,
        has_unloaded_parts=never_loaded(candidate.loading, baseline.loading),
    )


def _words(text: str) -> list[str]:
    tokens = (token for token in text.split() if not re.search(r"\d", token))
    return [word for token in tokens for word in re.findall(r"[^\W_]+", token)]


def _trial_context(context: Context, spec: RunSpec) -> Context:
    """A new machine with the set-up and without a login, so that nothing can be spent."""
    new_home(context.home, spec.set_up)
    write_entries(entries_in(spec.set_up.starting_files) if spec.set_up.starting_files else {}, context.workspace)
    write_texts(context.workspace, {"pelican.txt": ""})
    git = Git.create(context.workspace / ".git", context.workspace)
    git("add", "--all")
    git("commit", "--quiet", "--allow-empty", "--message", "Start")
    context.begin_try()
    run_set_up(context, spec)
    for name in entries_in(spec.set_up.home_from, follow_links=True) if spec.set_up.home_from else ():
        if is_login_file(name):
            (context.home / name).unlink(missing_ok=True)
    return context


def _with_made_up_keys(spec: RunSpec) -> RunSpec:
    """A tool that logs in another way gets a key for each provider that it knows."""
    agent = spec.entrant.agent
    assert agent
    given, secrets = spec.entrant.variables, spec.entrant.passed
    usual = [provider.keys[0] for provider in PROVIDERS if provider.keys[0] in agent.recipe.secrets]
    keys = [name for name in given if name in KEY_VARIABLES] or usual
    other_ways = {SUBSCRIPTION, *(name for cloud in CLOUDS.values() for name in cloud.switches)}
    settings = {
        name: value
        for name, value in (given | dict.fromkeys((*secrets, *keys), _MADE_UP)).items()
        if name not in other_ways
    }
    bare = replace(agent, recipe=agent.recipe.model_copy(update={"secrets": [], "settings": []}))
    return replace(spec, entrant=replace(spec.entrant, agent=bare, settings=settings, pass_env=(), wants_meter=True))
