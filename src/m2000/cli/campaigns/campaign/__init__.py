"""`m2000 campaign`."""

import typer

from m2000.cli.campaigns.campaign import init, power, steps

command = typer.Typer(
    help="Compare set-ups in paired runs, step by step.\n\nExample: m2000 campaign power --difference 10",
    no_args_is_help=True,
)
command.command()(init.init)
command.command()(steps.freeze)
command.command()(steps.run)
command.command("next")(steps.next_workspace)
command.command()(steps.submit)
command.command()(steps.status)
command.command()(steps.report)
command.command()(power.power)
