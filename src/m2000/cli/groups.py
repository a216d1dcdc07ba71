"""The commands in the order of `m2000 --help`. Each is a module, imported only when it is needed."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "Start here": ("m2000.cli.basics", ("demo", "doctor", "compare", "view", "manual")),
    "Single runs": ("m2000.cli.runs", ("run", "start", "submit", "status", "score", "verify", "pack")),
    "Campaigns, step by step": ("m2000.cli.campaigns", ("campaign", "review")),
    "Publishing": ("m2000.cli.results", ("results", "export", "capture")),
    "Scenarios and other files": ("m2000.cli.files", ("scenario", "validate", "schema", "calibrate")),
    "The 28-check task": ("m2000.tasks.checks.commands", ("judge", "practice", "reference", "script")),
}
MODULES = {name: f"{package}.{name}" for package, names in GROUPS.values() for name in names}


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, MODULES))
        for title, (_, names) in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])
