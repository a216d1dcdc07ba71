"""The options that describe a campaign's lanes and rules."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from m2000.campaigns.formats.campaign import MAX_PAIRS, Campaign
from m2000.campaigns.formats.tracks import TRACK_KINDS, Track
from m2000.campaigns.planning.inputs import Inputs
from m2000.conductor.task.answers import with_hyphens
from m2000.documents.problems import bad_input
from m2000.documents.text import counted, quoted
from m2000.statistics.corrections import least_p, look_alphas
from m2000.terminal.output import note

Pairs = Annotated[int | None, typer.Option(metavar="N", min=1, max=MAX_PAIRS, help="See `campaign power`.")]
TRACKS_BY_NAME = {with_hyphens(kind.title): track for track, kind in TRACK_KINDS.items()}
PRIMARY_HELP = f"What decides: {', '.join(TRACKS_BY_NAME)}."
Primary = Annotated[str, typer.Option(metavar="TRACK", help=PRIMARY_HELP)]
Scripted = Annotated[bool, typer.Option("--scripted", help="The entrants are mocks, so no claim follows.")]
Looks = Annotated[str | None, typer.Option(metavar="N,N", help="Stop after so many pairs if the result is clear.")]


def lane_option(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


def read_track(text: str) -> Track:
    """A track is named by its title, or by the key that a campaign file has for it."""
    known: dict[str, Track] = {track: track for track in TRACK_KINDS}
    if not (track := (known | TRACKS_BY_NAME).get(with_hyphens(text))):
        raise bad_input("", f"is {quoted(text)}", f"Choose one of {', '.join(TRACKS_BY_NAME)}", "--primary")
    if with_hyphens(text) not in TRACKS_BY_NAME:
        note(f"The primary track is {TRACK_KINDS[track].name}. {TRACK_KINDS[track].meaning}")
    return track


def read_looks(text: str | None) -> list[int]:
    if not all(word.isdecimal() and 0 < int(word[:9]) <= MAX_PAIRS for word in re.findall(r"[^,\s]+", text or "")):
        raise bad_input("", f"is {quoted(text)}", "Write numbers of pairs, such as 6,9,12", "--looks")
    return sorted({int(word) for word in re.findall(r"\d+", text or "")})


def candidate_fields(given: Mapping[str, Sequence[Any] | None]) -> list[dict[str, Any]]:
    """Each option is given once for all candidates, or once for each."""
    lists = {field: values for field, values in given.items() if values}
    count = max(map(len, lists.values()), default=1)
    for field, values in lists.items():
        if len(values) not in (1, count):
            message = f"there are {count} candidates, and {len(values)} values for their {field}"
            raise bad_input("", message, "Give one for all, or one for each; an empty one stands for none")
    return [{field: values[index % len(values)] for field, values in lists.items()} for index in range(count)]


def warn_of_design(campaign: Campaign) -> None:
    rules, candidates = campaign.decision_rules, len(campaign.lane_ids) - 1
    alphas = look_alphas(campaign.looks, candidates, rules.alpha)
    for pairs, alpha in zip(campaign.looks, alphas, strict=True):
        if least_p(pairs, candidates) > alpha:
            note(f"warning: {counted(pairs, 'pair')} can never be significant here. See `m2000 campaign power`.")


def warn_of_commands(inputs: Inputs) -> None:
    """It is no error yet, since the campaign may be run on another machine."""
    for problem in inputs.command_problems():
        note(f"warning: {problem}")


def warn_of_twins(inputs: Inputs) -> None:
    for one, other in inputs.twins:
        note(f"warning: lanes {one} and {other} are identical. This is an A/A test, which can only measure noise.")
