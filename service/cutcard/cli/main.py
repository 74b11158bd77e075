"""The `cutcard` command: finds the subcommand, and turns errors into one line and an exit status."""

import importlib
import sys

import click

from cutcard import __version__
from cutcard.errors import CutcardError
from cutcard_drivers import DriverError

# The module that has each `command`. Loading only the one asked for keeps start-up short.
COMMANDS = {
    "demo": "simulation.demo",
    "serve": "service.serve",
    "config": "service.config",
    "software": "service.software",
    "table": "pit.table",
    "play": "game.play",
    "rules": "game.rules",
    "simulate": "game.simulate",
    "reader": "readers.reader",
    "agent": "readers.agent",
    "audit": "audit.group",
    "key": "service.key",
    "witness": "service.witness",
    "token": "service.token",
    "player": "service.player",
    "wallet": "wallet.group",
    "bench": "simulation.bench",
    "campaign": "simulation.campaign",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"cutcard.cli.{COMMANDS[cmd_name]}").command
        return command


@click.group(
    cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="cutcard")
def cutcard() -> None:
    """The service behind a live blackjack table.

    Start with `cutcard demo`, which needs no hardware and no set-up.
    """


def main() -> None:
    try:
        cutcard(prog_name="cutcard")
    except (CutcardError, DriverError) as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        click.echo(f"error: {where}{error.strerror or error}", err=True)
        sys.exit(2)
