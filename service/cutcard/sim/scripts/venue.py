"""Where a script is played: on a table in this process, or over the wire."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import Card


class ScriptTable(Protocol):
    """Each call gives the table one input, and returns its events, with those of any backlog."""

    async def send(self, command: pb.Command) -> Sequence[pb.Event]:
        """Fills in the table and the request id. A refusal is one `refused` event."""

    async def draw(self, card: Card | None) -> Sequence[pb.Event]:
        """None is a card that the reader cannot read."""

    async def time_out(self) -> Sequence[pb.Event]:
        """Fires the running timer."""


class Venue(Protocol):
    def table(self, settings: pb.Settings) -> AbstractAsyncContextManager[ScriptTable]:
        """An open table with these settings, no stakes, no stray card and no halt.

        The script signs the dealer in and loads a shoe. It may leave the table halted or in mid-round.
        """
