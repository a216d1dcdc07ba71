"""The open runs by hand of release 0.2.0, whose jobs were laid out differently."""

from typing import Any

from m2000.conductor.stored.record import FIRST_VERSIONS

_FOLDERS = {"startingFiles": "starting_files", "homeFrom": "home_from", "files": "lane_files"}


def migrated_job(data: dict[str, Any]) -> dict[str, Any]:
    """The job in today's form. Only jobs by hand need this, since a coordinator sends the others anew."""
    if "spec" in data:
        return data
    kept = ("id", "behaviour", "scenario", "bank", "built_in", "public_bank", "variant", "capture", "reviewed")
    entrant = data["entrant"]
    job = {name: data[_camel_case(name)] for name in kept}
    job["versions"] = FIRST_VERSIONS.model_dump() | {"scoring": data["scoring"]}
    job["folders"] = {_FOLDERS[name]: files for name, files in data["folders"].items()}
    job["spec"] = {
        "entrant": {"label": entrant["label"], "process_type": entrant["processType"], "scripted": entrant["scripted"]},
        "limits": {"phase_timeout": data["phaseTimeout"]},
        "isolation": {"sandboxed": data["sandboxed"], "hidden": data["hidden"]},
    }
    return job


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))
