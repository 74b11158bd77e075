"""A view of a table that can be waited on, kept current from a subscription."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress

from cutcard import v1 as pb
from cutcard.client import Client
from cutcard.sim.people import TableView


def brought_a_read(update: pb.Update) -> bool:
    """Whether the record's input was a card, a misread or the cut card."""
    return any(
        update.sequence in (event.card_dealt.read, event.card_set_aside.read)
        or event.reader_noted.kind in ("misread", "cut_card")
        for event in update.events
    )


class AwaitedView(TableView):
    def __init__(self, table: str) -> None:
        super().__init__(table)
        self._changed = asyncio.Event()

    def wake(self) -> None:
        """Makes every waiter look again."""
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed(self, timeout_s: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await self._changed.wait()

    async def until(self, condition: Callable[[], object], timeout_s: float | None = None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                while not condition():
                    await self._changed.wait()
        return bool(condition())

    async def reach(self, sequence: int) -> None:
        while self.sequence < sequence:
            await self._changed.wait()


class SubscribedView(AwaitedView):
    """`state` and the counts change together, so nobody acts on news that the state still lacks."""

    def __init__(self, table: str) -> None:
        super().__init__(table)
        self.state = pb.TableState()
        # Reads that the table took in, and times that it may have missed one.
        self.reads = self.gaps = 0
        self.unseen: list[pb.Update] = []

    def catch_up(self, state: pb.TableState) -> None:
        for update in self.unseen:
            self.see(update.sequence, update.events)
            self.gaps += any(event.irregularity.code == "reader_gap" for event in update.events)
            self.reads += brought_a_read(update)
        self.unseen.clear()
        self.state = state
        self.show(state)
        self.wake()


async def keep_current(
    client: Client, views: Sequence[SubscribedView], on_update: Callable[[pb.Update], None] | None = None
) -> None:
    """Feeds the views from one subscription, until cancelled. It takes a supervisor's client."""
    by_table = {view.table: view for view in views}
    async with aclosing(client.watch(list(by_table), states=True)) as batches:
        async for batch in batches:
            for update in batch.updates:
                by_table[update.table].unseen.append(update)
                if on_update:
                    on_update(update)
            for state in batch.states:
                by_table[state.table].catch_up(state)
