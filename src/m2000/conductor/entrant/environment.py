"""An entrant's command as a process: its variables, and its sandbox."""

import shutil
from pathlib import Path

from m2000.conductor.entrant.access import servers_of, view_of
from m2000.conductor.entrant.command import outputs_in
from m2000.conductor.entrant.context import Context
from m2000.conductor.entrant.meter_choice import withheld_keys
from m2000.conductor.entrant.spec import RunSpec
from m2000.system.places import installer_homes, plain_environment
from m2000.system.processes import Launch
from m2000.system.sandbox.bubblewrap import confine_entrant

_XDG = {"CONFIG": ".config", "CACHE": ".cache", "DATA": ".local/share", "STATE": ".local/state"}


def entrant_launch(command: str, context: Context, spec: RunSpec, **more: str) -> Launch:
    """How to start `command` with all that the entrant's own command would get."""
    env = {
        **plain_environment(),
        **installer_homes(),
        **spec.entrant.variables,
        **dict.fromkeys(withheld_keys(spec), "withheld"),
        **{f"XDG_{name}_HOME": str(context.home / folder) for name, folder in _XDG.items()},
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(context.temp)),
        "HOME": str(context.home),
        "M2000_CONTEXT": context.id,
        "M2000_ARTIFACTS": str(context.artifacts),
        **({"M2000_LANE": str(spec.set_up.lane_files)} if spec.set_up.lane_files else {}),
        **(
            {"M2000_OUTPUT": str(context.output), "M2000_MODEL": spec.entrant.agent.model or ""}
            if spec.entrant.agent
            else {}
        ),
        **more,
    }
    # Entrants give way to the judge of another run, whose checks are timed.
    launch = Launch(["nice", "/bin/sh", "-c", command], context.workspace, env)
    if not spec.isolation.sandboxed:
        return launch
    stand_ins = _stand_ins(context, spec)
    for file in (*stand_ins, *stand_ins.values()):
        file.open("ab").close()
    return confine_entrant(launch, view_of(spec, context.own), stand_ins, servers_of(spec))


def _stand_ins(context: Context, spec: RunSpec) -> dict[Path, Path]:
    """A log of the operator's must not carry words from one run to another, so each try writes to an empty file."""
    outputs = outputs_in(spec.entrant.shell_command) if spec.isolation.sandboxed else []
    return {path.resolve(): context.logs / f"output-{number}" for number, path in enumerate(outputs)}


def deliver_outputs(context: Context, spec: RunSpec) -> None:
    """Add what the try wrote to the files that its command names."""
    for path, stand_in in _stand_ins(context, spec).items():
        with stand_in.open("rb") as source, path.open("ab") as target:
            shutil.copyfileobj(source, target)
