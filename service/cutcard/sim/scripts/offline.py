"""Plays scripts on a table in this process, with no reader, server or journal."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import Card
from cutcard.table import Table


class OfflineTable:
    def __init__(self, settings: pb.Settings) -> None:
        self._table = Table("script")
        self._sequence = 0
        self._apply(pb.Input(start=pb.Start(lineage="offline", settings=settings)))

    async def send(self, command: pb.Command) -> Sequence[pb.Event]:
        return self._apply(pb.Input(command=command))

    async def draw(self, card: Card | None) -> Sequence[pb.Event]:
        read = pb.Read(kind=pb.READ_KIND_CARD, card=card) if card else pb.Read(kind=pb.READ_KIND_MISREAD)
        return self._apply(pb.Input(read=read))

    async def time_out(self) -> Sequence[pb.Event]:
        assert self._table.timer
        return self._apply(pb.Input(timeout=pb.Timeout(timer=self._table.timer.id)))

    def _apply(self, input: pb.Input) -> list[pb.Event]:
        self._sequence += 1
        input.sequence = self._sequence
        events = self._table.apply(input)
        while self._table.has_backlog:
            self._sequence += 1
            events += self._table.apply(pb.Input(sequence=self._sequence, carry_on=pb.CarryOn()))
        return events


class Offline:
    @asynccontextmanager
    async def table(self, settings: pb.Settings) -> AsyncIterator[OfflineTable]:
        yield OfflineTable(settings)
