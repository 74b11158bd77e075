"""`cutcard player`: erases a player's personal details."""

import asyncio

import click

from cutcard.cli.connection import Connection, connection_options
from cutcard.cli.terminal.output import say
from cutcard.errors import CutcardError


@click.group("player")
def command() -> None:
    """Erase a player's details."""


@command.command()
@click.argument("player")
@connection_options
def erase(player: str, connection: Connection) -> None:
    """Erase PLAYER's name and wallet token. The journal keeps only the reference, and still verifies.

    With a supervisor's token, write the player as `cutcard audit` does: GATEWAY:PLAYER.

    \b
        cutcard player erase studio:p1042 --token-file supervisor.token
    """

    async def call() -> bool:
        async with connection.client() as client:
            return await client.erase_player(player)

    if not asyncio.run(call()):
        raise CutcardError(f"no details are stored for {player[:120]!r}: write it as in studio:p1042")
    say(f"The details of {player} are erased. Backups made before now still hold them.")
