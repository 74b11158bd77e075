"""Plays scripts the long way: cards as bytes through a pseudo-terminal, the rest over gRPC, all journaled."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from cutcard import launch
from cutcard import v1 as pb
from cutcard.api.server import Service
from cutcard.blackjack.rules.cards import Card
from cutcard.client import Client, Refused
from cutcard.config.service import parse_config
from cutcard.errors import CutcardError
from cutcard.runtime.ops.logs import configure_logging
from cutcard.sim.studio.view import brought_a_read
from cutcard.table import PAGE
from cutcard_drivers.emulator import EmulatedReader

TABLE = "script"

_PATIENCE_S = 60.0


class Wire:
    """One table plays every script in turn. Its settings are reloaded for each, as an operator's would be."""

    def __init__(
        self, service: Service, client: Client, reader: EmulatedReader, updates: AsyncIterator[pb.Update]
    ) -> None:
        self._service = service
        self._client = client
        self._reader = reader
        self._updates = updates
        # The last record whose events are accounted for.
        self._sequence = 0

    @asynccontextmanager
    async def table(self, settings: pb.Settings) -> AsyncIterator["Wire"]:
        config = self._service.config
        tables = {TABLE: replace(config.tables[TABLE], settings=settings)}
        await self._service.reload(replace(config, tables=tables), {TABLE: self._reader.address})
        yield self
        await self.clear()

    async def clear(self) -> None:
        """Voids a round that a script, or an earlier run, left unfinished."""
        state = await self._client.table(TABLE)
        halted = state.HasField("halt")
        if not (halted or state.crowd.players or any(seat.wagers for seat in state.seats)):
            return
        ruling = pb.Ruling(supervisor="supervisor", reason="the script ended before the round did")
        if not halted:
            ruling.halt.SetInParent()
            await self._client.rule(TABLE, ruling)
        ruling.void_round.SetInParent()
        await self._client.rule(TABLE, ruling)

    async def send(self, command: pb.Command) -> Sequence[pb.Event]:
        getattr(command, command.WhichOneof("kind") or "").table = TABLE
        try:
            update = await self._client.send(command)
        except Refused as refused:
            refusal = pb.Refusal(reason=refused.reason, message=refused.message)
            return [pb.Event(refused=pb.Refused(refusal=refusal))]
        self._sequence = update.sequence
        return [*update.events, *await self._backlog(update.events)]

    async def _backlog(self, events: Sequence[pb.Event]) -> list[pb.Event]:
        """An input that leaves one has more players' events than any other, and ends with no prompt."""
        if sum(event.HasField("player_event") for event in events) < PAGE - 1 or _prompts(events):
            return []
        return await self._events_until(lambda update: _prompts(update.events), "the rest of the crowd")

    async def draw(self, card: Card | None) -> Sequence[pb.Event]:
        if card:
            self._reader.present(card)
        else:
            self._reader.misread()
        events = await self._events_until(brought_a_read, "a card from the emulated reader")
        return events + await self._backlog(events)

    async def time_out(self) -> Sequence[pb.Event]:
        self._service.node.expire_timer(TABLE)
        return await self._events_until(lambda update: _prompts(update.events), "a timeout")

    async def _events_until(self, arrived: Callable[[pb.Update], bool], what: str) -> list[pb.Event]:
        events: list[pb.Event] = []
        try:
            async with asyncio.timeout(_PATIENCE_S):
                while True:
                    update = await anext(self._updates)
                    if update.sequence > self._sequence:
                        self._sequence = update.sequence
                        events += update.events
                        if arrived(update):
                            return events
        except TimeoutError:
            raise CutcardError(f"{what} did not reach the table in {_PATIENCE_S:g} s") from None


def _prompts(events: Sequence[pb.Event]) -> bool:
    return any(event.due.kind not in (pb.DUE_KIND_UNSPECIFIED, pb.DUE_KIND_PAYOUTS) for event in events)


@asynccontextmanager
async def wire_venue(protocol: str, data: Path | None) -> AsyncIterator[Wire]:
    # A script's slips are its results, and no news for the log.
    configure_logging("error")
    async with AsyncExitStack() as stack:
        reader = stack.enter_context(EmulatedReader(protocol.lower()))
        data = data or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cutcard-play-")))
        values = {
            "listen": "127.0.0.1:0",
            "metrics": "off",
            "http": "off",
            # Each token waits for the one before, so nothing races.
            "grace_ms": 0,
            "tables": {TABLE: {"reader": {"emulated": True, "protocol": protocol}}},
        }
        config = replace(parse_config(values, data), data=str(data.absolute()))
        service = await stack.enter_async_context(launch.start_service(config, ports={TABLE: reader.address}))
        client = await stack.enter_async_context(Client(service.address))
        async with aclosing(client.states(TABLE)) as states:
            while not (state := await anext(states)).reader_up:
                continue
        updates = await stack.enter_async_context(aclosing(client.updates(TABLE, state.sequence)))
        wire = Wire(service, client, reader, updates)
        await wire.clear()
        yield wire
