"""`m2000 start`."""

from m2000.cli import conducting
from m2000.conductor.conduct import start
from m2000.conductor.entrant.spec import Entrant, Isolation, RunSpec, SetUp
from m2000.conductor.stored.folder import RunFolder
from m2000.terminal.isolation import SandboxOption, sandbox_if_present
from m2000.terminal.output import note


def command(
    scenario: conducting.ScenarioArgument,
    label: conducting.Label,
    out: conducting.Out,
    variant: conducting.VariantOption = None,
    start_from: conducting.StartFrom = None,
    bank: conducting.BankOption = None,
    process_type: conducting.Process = "model-plus-operator",
    sandbox: SandboxOption = True,
    json_out: conducting.JsonOut = None,
) -> None:
    """Open a run to do by hand, one phase at a time.

    Example: m2000 start sprint-green --label "me and a chat" --out runs/my-run
    """
    spec = RunSpec(
        entrant=Entrant(label, process_type),
        set_up=SetUp(starting_files=start_from),
        isolation=Isolation(sandbox_if_present(sandbox)),
    )
    assignment = conducting.chosen_assignment(scenario, variant, bank)
    start(RunFolder(out), assignment, conducting.guarded(spec, out, scenario, bank), note)
    conducting.show_status(out, json_out)
