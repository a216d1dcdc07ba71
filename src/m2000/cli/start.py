"""`m2000 start`."""

from m2000.cli import conducting, status
from m2000.cli.isolation import SandboxOption, sandbox_if_present
from m2000.cli.output import note
from m2000.conductor.conduct import start
from m2000.conductor.folder import RunFolder
from m2000.conductor.setup import Host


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

    Example: m2000 start pilot --label "me and a chat" --out runs/my-run
    """
    setup = conducting.make_setup(scenario, label, process_type, variant, bank, start_from)
    hidden = conducting.secret_files(out, scenario, bank, start_from)
    host = Host(sandbox_if_present(sandbox), hidden=hidden)
    start(RunFolder(out), conducting.with_private_files(setup, host), host, note)
    status.command(out, json_out)
