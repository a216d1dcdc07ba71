"""`m2000 campaign init`."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from m2000.agents.recipe import NAMES
from m2000.campaigns.draft import new_campaign
from m2000.campaigns.formats.tracks import Track
from m2000.campaigns.inputs import Inputs
from m2000.campaigns.private import withhold
from m2000.cli import entrants, lanes
from m2000.cli.lanes import lane_option
from m2000.conductor.command import anchored
from m2000.conductor.environment import read_settings
from m2000.documents.problems import InputError, bad_input
from m2000.documents.text import counted, printable, quoted, typed
from m2000.system.files import write_atomic
from m2000.tasks.season.scenario import SeasonScenario
from m2000.tasks.table import SCENARIO_NAMES, find_scenario

PAIRS = 20

_SAME = "The same for the candidates."
_Words = Annotated[list[str] | None, lane_option("...", _SAME)]


def init(
    file: Annotated[Path, typer.Argument(metavar="CAMPAIGN", help="The file to write.")],
    scenario: Annotated[str, typer.Option(metavar="NAME|FILE", help="What all lanes do.")] = "pilot",
    pairs: lanes.Pairs = None,
    primary: Annotated[
        Track | None,
        typer.Option(metavar="TRACK", help=f"{lanes.PRIMARY_HELP} Default: composite for a season, else mechanical."),
    ] = None,
    looks: lanes.Looks = None,
    agent: entrants.AgentName = None,
    model: Annotated[str | None, typer.Option(metavar="TEXT", help="The model of all lanes.")] = None,
    agent_arg: entrants.AgentArguments = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Lanes without a command are played by hand.")] = False,
    runtime: Annotated[str | None, typer.Option(metavar="TEXT", help="The runtime of all lanes.")] = None,
    phase_timeout: entrants.PhaseTimeout = None,
    pass_env: entrants.PassEnv = None,
    env: entrants.Settings = None,
    visual: Annotated[
        bool | None, typer.Option(help="Capture for a blind review. Default: if it can be, but not for a season.")
    ] = None,
    scripted: lanes.Scripted = False,
    baseline: Annotated[str | None, lane_option("CMD", "Lane A's entrant command.")] = None,
    candidate: _Words = None,
    baseline_label: Annotated[str, lane_option("TEXT", "Its name.")] = "baseline",
    candidate_label: _Words = None,
    baseline_agent: Annotated[str | None, lane_option("NAME|FILE", "Its own agent.")] = None,
    candidate_agent: _Words = None,
    baseline_model: Annotated[str | None, lane_option("NAME", "Its agent's own model.")] = None,
    candidate_model: _Words = None,
    baseline_agent_args: Annotated[str | None, lane_option("WORDS", "More arguments for its tool.")] = None,
    candidate_agent_args: _Words = None,
    baseline_env: Annotated[str | None, lane_option("'A=1 B=2'", "Its own settings.")] = None,
    candidate_env: _Words = None,
    baseline_files: Annotated[str | None, lane_option("DIR", "What it finds at $M2000_LANE.")] = None,
    candidate_files: _Words = None,
    baseline_start_from: Annotated[str | None, lane_option("DIR", "Its starting files.")] = None,
    candidate_start_from: _Words = None,
    baseline_home_from: Annotated[str | None, lane_option("DIR", "Files for its HOME.")] = None,
    candidate_home_from: _Words = None,
    baseline_process_type: Annotated[str | None, lane_option("TYPE", "As for `m2000 run`.")] = None,
    candidate_process_type: _Words = None,
    baseline_forbid: Annotated[str | None, lane_option("'A; B'", "The advantages that it may not have.")] = None,
    candidate_forbid: _Words = None,
    baseline_scripted: Annotated[bool, typer.Option("--baseline-scripted", help="It is a calibration script.")] = False,
    candidate_scripted: Annotated[bool, typer.Option("--candidate-scripted", help=_SAME)] = False,
) -> None:
    """Write a campaign file that is ready to freeze. Repeat the --candidate options for more candidates.

    Example: m2000 campaign init ab.json --baseline ./plain.sh --candidate ./with-notes.sh
    """
    if os.path.lexists(file):
        raise bad_input(file, "already exists", "Choose a new name")
    given: dict[str, tuple[Any, Sequence[Any] | None]] = {
        "entrant": (baseline, candidate),
        "label": (baseline_label, candidate_label),
        "agent": (baseline_agent, candidate_agent),
        "model": (baseline_model, candidate_model),
        "agentArgs": (baseline_agent_args, candidate_agent_args),
        "env": (baseline_env, candidate_env),
        "files": (baseline_files, candidate_files),
        "startingFiles": (baseline_start_from, candidate_start_from),
        "homeFrom": (baseline_home_from, candidate_home_from),
        "processType": (baseline_process_type, candidate_process_type),
        "forbiddenAdvantages": (baseline_forbid, candidate_forbid),
        "scripted": (scripted or baseline_scripted, [scripted or candidate_scripted]),
    }
    own = [{field: one for field, (one, _) in given.items()}]
    own += lanes.candidate_fields({field: many for field, (_, many) in given.items()})

    def beside(name: str | None) -> str | None:
        return os.path.relpath(name, file.parent) if name else None

    def completed(number: int, lane: Mapping[str, Any]) -> dict[str, Any]:
        command, tool = lane.get("entrant"), lane.get("agent") or (None if lane.get("entrant") else agent)
        if not (command or tool or by_hand):
            message = f"lane {'ABCDEFGH'[number % 8]} has no entrant"
            raise bad_input("", message, "Give --baseline and --candidate, --agent, or --by-hand")
        return {
            **lane,
            **{field: beside(lane.get(field)) for field in ("files", "startingFiles", "homeFrom")},
            "label": lane.get("label", "candidate" + f" {number}" * (len(own) > 2)),
            "entrant": command and anchored(command),
            "agent": tool if tool in NAMES else beside(tool),
            "model": tool and (lane.get("model") or model),
            "agentArgs": [*(agent_arg or ()), *_split(lane.get("agentArgs"))] * bool(tool),
            "byHand": not (command or tool),
            "env": read_settings([*(env or ()), *_split(lane.get("env"))]),
            "processType": lane.get("processType") or "model-plus-operator" * (not (command or tool)),
            "forbiddenAdvantages": re.findall(r"[^;\s][^;]*", lane.get("forbiddenAdvantages") or ""),
        }

    reference, early = scenario if scenario in SCENARIO_NAMES else beside(scenario) or "", lanes.read_looks(looks)
    is_season = isinstance(chosen := find_scenario(scenario), SeasonScenario)
    campaign = new_campaign(
        file.name.partition(".")[0],
        (reference, chosen),
        [completed(number, lane) for number, lane in enumerate(own)],
        pairs := pairs or max(early, default=PAIRS),
        {"model": model, "runtime": runtime or agent, "phaseSeconds": phase_timeout, "passEnv": pass_env},
        {"primaryTrack": primary or ("composite" if is_season else "mechanical"), "looks": early},
        len(own) == 2 and not early and (primary == "visual" or not is_season) if visual is None else visual,
    )
    write_atomic(file, withhold(campaign, file.parent).to_json())
    print(printable(f"Wrote {file} with {counted(pairs, 'pair')}. Read it, then: {typed('campaign', 'freeze', file)}"))
    lanes.warn_of_design(campaign)
    with suppress(InputError):  # its folders need not exist yet
        lanes.warn_of_twins(inputs := Inputs.read(file))
        lanes.warn_of_commands(inputs)


def _split(words: str | None) -> list[str]:
    try:
        return shlex.split(words or "")
    except ValueError as error:
        raise bad_input("", f"{quoted(words)} cannot be split into words: {error}", "Check its quotes") from None
