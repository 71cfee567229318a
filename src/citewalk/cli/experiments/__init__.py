"""The `ner experiment` commands, one module for each study."""

from typing import Any

import typer
from typer.core import TyperGroup

import citewalk
from citewalk.cli.experiments import graph, priors, settings, structure


class _Studies(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            raise citewalk.OptionError(f"there is no experiment {cmd_name!r}; choose from {', '.join(self.commands)}")
        return self.commands[cmd_name]


app = typer.Typer(
    cls=_Studies, no_args_is_help=True, subcommand_metavar="NAME ...", help="Compare taggers, and write a report."
)


app.command("settings")(settings.run)
app.command("priors")(priors.run)
app.command("structure")(structure.run)
app.command("graph")(graph.run)
