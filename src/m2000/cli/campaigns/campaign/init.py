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
from m2000.campaigns.planning.draft import LaneChoice, lane_letter, new_campaign
from m2000.campaigns.planning.inputs import Inputs
from m2000.campaigns.planning.private import withhold
from m2000.cli import entrant_options, lane_options
from m2000.cli.lane_options import lane_option
from m2000.conductor.task.registry import find_scenario, is_built_in, task_for
from m2000.documents.problems import InputError, bad_input
from m2000.documents.text import counted, printable, quoted, typed
from m2000.system.files import write_atomic

PAIRS = 20

_SAME = "The same for the candidates."
_Words = Annotated[list[str] | None, lane_option("...", _SAME)]


def init(
    file: Annotated[Path, typer.Argument(metavar="CAMPAIGN", help="The file to write.")],
    scenario: Annotated[str, typer.Option(metavar="NAME|FILE", help="What all lanes do.")] = "sprint-blue",
    pairs: lane_options.Pairs = None,
    primary: Annotated[
        str | None,
        typer.Option(
            metavar="TRACK",
            help=f"{lane_options.PRIMARY_HELP} Default: composite, or artifact-quality for the 28 checks.",
        ),
    ] = None,
    looks: lane_options.Looks = None,
    agent: entrant_options.AgentName = None,
    model: Annotated[str | None, typer.Option(metavar="TEXT", help="The model of all lanes.")] = None,
    agent_arg: entrant_options.AgentArguments = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="Lanes without a command are played by hand.")] = False,
    runtime: Annotated[str | None, typer.Option(metavar="TEXT", help="The runtime of all lanes.")] = None,
    phase_timeout: entrant_options.PhaseTimeout = None,
    pass_env: entrant_options.PassEnv = None,
    env: entrant_options.Settings = None,
    visual: Annotated[
        bool | None, typer.Option(help="Capture for a blind review. Default: only for the 28 checks.")
    ] = None,
    scripted: lane_options.Scripted = False,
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
    baseline_home_files: Annotated[
        str | None, lane_option("DIR", "More files for its HOME, on top of the logins.")
    ] = None,
    candidate_home_files: _Words = None,
    baseline_setup: Annotated[str | None, lane_option("CMD", "Run in each of its new machines.")] = None,
    candidate_setup: _Words = None,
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
        "homeFiles": (baseline_home_files, candidate_home_files),
        "setUpCommand": (baseline_setup, candidate_setup),
        "processType": (baseline_process_type, candidate_process_type),
        "forbiddenAdvantages": (baseline_forbid, candidate_forbid),
        "scripted": (scripted or baseline_scripted, [scripted or candidate_scripted]),
    }
    own = [{field: one for field, (one, _) in given.items()}]
    own += lane_options.candidate_fields({field: many for field, (_, many) in given.items()})

    def beside(name: str | None) -> str | None:
        return os.path.relpath(name, file.parent) if name else None

    def chosen_lane(index: int, lane: Mapping[str, Any]) -> LaneChoice:
        command = lane.get("entrant")
        tool = lane.get("agent") or (None if command else agent)
        if not (command or tool or by_hand):
            message = f"lane {lane_letter(index)} has no entrant"
            raise bad_input("", message, "Give --baseline and --candidate, --agent, or --by-hand")
        return LaneChoice(
            label=lane.get("label", f"candidate {index}" if len(own) > 2 else "candidate"),
            command=command,
            agent=tool if tool in NAMES else beside(tool),
            model=lane.get("model") or model,
            agent_arguments=[*(agent_arg or ()), *_split(lane.get("agentArgs"))],
            settings=[*(env or ()), *_split(lane.get("env"))],
            files=beside(lane.get("files")),
            starting_files=beside(lane.get("startingFiles")),
            home_from=beside(lane.get("homeFrom")),
            home_files=beside(lane.get("homeFiles")),
            set_up_command=lane.get("setUpCommand"),
            process_type=lane.get("processType"),
            scripted=lane["scripted"],
            forbidden=re.findall(r"[^;\s][^;]*", lane.get("forbiddenAdvantages") or ""),
        )

    reference, early = scenario if is_built_in(scenario) else beside(scenario) or "", lane_options.read_looks(looks)
    task = task_for((chosen := find_scenario(scenario)).schema_version)
    track = lane_options.read_track(primary or ("artifact-quality" if task.reviewed_blind else "composite"))
    if visual is None:
        visual = len(own) == 2 and not early and (track == "visual" or task.reviewed_blind)
    campaign = new_campaign(
        file.name.partition(".")[0],
        (reference, chosen),
        [chosen_lane(index, lane) for index, lane in enumerate(own)],
        pairs := pairs or max(early, default=PAIRS),
        {"model": model, "runtime": runtime or agent, "phaseSeconds": phase_timeout, "passEnv": pass_env},
        {"primaryTrack": track, "looks": early},
        visual,
    )
    write_atomic(file, withhold(campaign, file.parent).to_json())
    print(printable(f"Wrote {file} with {counted(pairs, 'pair')}. Read it, then: {typed('campaign', 'freeze', file)}"))
    lane_options.warn_of_design(campaign)
    with suppress(InputError):  # its folders need not exist yet
        lane_options.warn_of_twins(inputs := Inputs.read(file))
        lane_options.warn_of_commands(inputs)


def _split(words: str | None) -> list[str]:
    try:
        return shlex.split(words or "")
    except ValueError as error:
        raise bad_input("", f"{quoted(words)} cannot be split into words: {error}", "Check its quotes") from None
