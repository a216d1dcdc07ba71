"""The lanes that the options of `m2000 compare` describe."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from m2000.campaigns.planning.draft import LaneChoice, lane_letter
from m2000.cli.set_up_options import as_folders, name_of_change, set_up_command
from m2000.conductor.entrant.set_up_parts import INSTRUCTION_FILES
from m2000.terminal.output import note


class ComparedLanes(NamedTuple):
    lanes: list[LaneChoice]
    folders: dict[str, Path]
    """The operator's folders, by the names of their copies."""


@contextmanager
def compared_lanes(
    alone: LaneChoice, old: Path | None, candidates: Sequence[Mapping[str, Any]], acts_later: bool
) -> Iterator[ComparedLanes]:
    """`alone` is the entrant without any change. The folder of a single file lasts only as long as the context."""
    names = [_name_of(candidate) for candidate in candidates]
    all_names = [*names, name_of_change(old)] if old else names

    def label(change: str, lane_id: str) -> str:
        return f"{alone.label} with {change}" + (f" ({lane_id})" if all_names.count(change) > 1 else "")

    with as_folders([old, *(each.get("--with") for each in candidates)]) as (old_folder, *folders):
        lanes, copies = [alone], dict[str, Path]()
        if old_folder:
            copies["lanes/A"] = old_folder
            lanes = [alone._replace(label=label(all_names[-1], "A"), starting_files="lanes/A")]
        for index, (candidate, folder, name) in enumerate(zip(candidates, folders, names, strict=True), start=1):
            lane_id, home, folder = lane_letter(index), candidate.get("--with-home"), folder or old_folder
            if _has_instructions(old_folder) and not _has_instructions(folder):
                note(
                    f"warning: lane {lane_id} lacks the baseline's instructions. To keep them, add them to its folder."
                )
            if folder:
                copies[f"lanes/{lane_id}"] = folder
            if home:
                copies[f"lanes/{lane_id}-home"] = home
            lanes.append(
                alone._replace(
                    label=label(name, lane_id),
                    starting_files=f"lanes/{lane_id}" if folder else None,
                    home_files=f"lanes/{lane_id}-home" if home else None,
                    set_up_command=set_up_command(candidate.get("--with-setup"), folder),
                    acts_later=acts_later,
                )
            )
        yield ComparedLanes(lanes, copies)


def _has_instructions(folder: Path | None) -> bool:
    return folder is not None and any((folder / name).exists() for name in INSTRUCTION_FILES)


def _name_of(candidate: Mapping[str, Any]) -> str:
    path = candidate.get("--with") or candidate.get("--with-home")
    return name_of_change(path) if path else "its set-up"
