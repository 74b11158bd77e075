"""The shoe at a simulated table: shuffled cards, and the emulated reader that they pass on the way out."""

import random
from collections import Counter
from collections.abc import Callable

from cutcard.client import Client
from cutcard.sim.people.view import TableView
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.shoe import Shoe

# A read that has not reached a quiet table with a working reader by now never will.
_LOST_AFTER_S = 10.0


class DealingShoe:
    """Each of the table's shoes is shuffled from the seed, the table's id and the shoe's number alone."""

    def __init__(self, client: Client, view: TableView, reader: EmulatedReader, seed: int) -> None:
        self._client = client
        self._view = view
        self._reader = reader
        self._seed = seed
        self._id = ""
        self._cards = Shoe(1, seed)
        self._drawn: Counter[str] = Counter()
        self._unread: str | None = None
        self.inherited = False
        """Cards had left the table's shoe before this one stood in for it, so the two do not match."""
        self.cut_card_missed = False

    def follow(self) -> None:
        """Shuffles if the table has another shoe."""
        shoe = self._view.state.shoe
        if shoe.shoe != self._id:
            number = shoe.shoe.rpartition("-")[2]
            seed = random.Random(f"{self._seed} {self._view.table} {number}").getrandbits(64)
            self._id, self._cards = shoe.shoe, Shoe(shoe.decks or 1, seed)
            self._drawn.clear()
            self._unread = None
            self.inherited = shoe.drawn > 0
            self.cut_card_missed = False

    @property
    def cut_card_shows(self) -> bool:
        """The cut card has come out, and the table has not been told."""
        return self._cards.cut_card_out and not (self._view.state.shoe.cut_card_out or self.cut_card_missed)

    @property
    def spent_card(self) -> str | None:
        """A card of which every copy has been drawn."""
        decks = self._view.state.shoe.decks
        return next((card for card, copies in self._drawn.items() if copies >= decks), None)

    async def draw(self, *, misread: bool = False) -> None:
        """A card that is misread stays in hand, and is the next one scanned."""
        if self._unread is None and not self._cards.remaining:
            self._cards.shuffle()
        card, self._unread = self._unread or self._cards.draw(), None
        if misread:
            self._unread = card
            await self._send(self._reader.misread)
        else:
            self._drawn[card] += 1
            await self.scan(card)

    async def scan(self, card: str) -> None:
        await self._send(lambda: self._reader.present(card))

    async def scan_cut_card(self) -> bool:
        """False if the reader cannot report one."""
        reads, gaps = self._view.reads, self._view.gaps
        if not self._reader.cut_card():
            return False
        await self._arrival(reads, gaps)
        return True

    async def pull_cable(self) -> None:
        view, gaps = self._view, self._view.gaps
        self._reader.unplug()
        try:
            await view.until(lambda: view.gaps > gaps and not view.state.reader_up, _LOST_AFTER_S)
        finally:
            self._reader.replug()

    async def _send(self, report: Callable[[], None]) -> None:
        reads, gaps = self._view.reads, self._view.gaps
        report()
        await self._arrival(reads, gaps)

    async def _arrival(self, reads: int, gaps: int) -> None:
        """Waits until the table has the read, or it is lost. Drawing on any sooner would be a slip."""
        view = self._view
        while True:
            before = view.state
            if await view.until(lambda: view.reads > reads or view.gaps > gaps, _LOST_AFTER_S):
                return
            # The view stands still while the service is away, and an agent keeps the read meanwhile.
            now = await self._client.table(view.table)
            if before.reader_up and now.reader_up and now.sequence == before.sequence:
                return
