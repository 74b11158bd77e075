"""A dealer with a real shoe of cards, and a reader that does not always tell the truth about them."""

import asyncio
from collections import Counter
from typing import Protocol

from cutcard import v1 as pb
from cutcard.sim.campaign.chance import Chance
from cutcard.sim.campaign.crew.desk import Desk
from cutcard.sim.campaign.crew.pit import Pit
from cutcard.sim.campaign.crew.screen import Screen
from cutcard_drivers.events import DECK

_CARDS_BEHIND_CUT_CARD = 20
# Long enough for a reader to send a read again after a restart.
_QUIET_S = 1.0


class Wire(Protocol):
    """The table's reader, from the dealer's side."""

    async def report(self, card: str | None) -> None:
        """None is a misread."""

    def miss(self, card: str) -> None:
        """The card goes by, and its report never arrives."""

    def cut_card(self) -> bool:
        """False if the reader cannot report one."""


class Dealer:
    def __init__(self, desk: Desk, screen: Screen, pit: Pit, wire: Wire, chance: Chance) -> None:
        self._desk = desk
        self._screen = screen
        self._pit = pit
        self._wire = wire
        self._chance = chance
        self._drawn = screen.evidence.drawn
        self._shoe_id = ""
        self._shoe: list[str] = []
        self._cut_card_in = False

    def follow_shoe(self) -> None:
        loaded, chance = self._screen.shoe, self._chance
        if loaded.shoe != self._shoe_id:
            self._shoe_id, self._shoe = loaded.shoe, list(DECK * loaded.decks)
            chance.shuffle(self._shoe)
            if chance.one_in(3):
                # Badly shuffled, so that pairs, resplits and the best side bets come up.
                self._shoe.sort(key=lambda card: DECK.index(card) % 13 + chance.gauss(0, 1.5))
                cut = chance.randrange(len(self._shoe))
                self._shoe = self._shoe[cut:] + self._shoe[:cut]
            self._cut_card_in = not chance.strikes("dealer.cut card left out", 0.1)

    async def act(self, act: pb.Act.ValueType) -> None:
        await self._desk.tap("act", round=self._screen.due.round, act=act)

    async def deal(self) -> None:
        """The card that is due."""
        chance, due = self._chance, self._screen.due
        if self._cut_card_in and len(self._shoe) <= _CARDS_BEHIND_CUT_CARD:
            self._cut_card_in = False
            if not self._wire.cut_card():
                await self._desk.send("act", act=pb.ACT_CUT_CARD)
        elif not self._shoe:
            await self._screen.changed()
        elif len(self._shoe) > 2 and due.kind == pb.DUE_KIND_CARD and chance.one_in(70):
            faults = [
                self._misread,
                self._misread,
                self._impossible,
                self._phantom,
                self._missed,
                self._wrong,
            ]
            # A hole card can be corrected only once it has been turned.
            await chance.choice(faults[:-1] if due.face_down else faults)()
        else:
            await self.draw()

    async def draw(self) -> None:
        """A card, due or not."""
        if self._shoe:
            await self._scan_real(self._take())

    async def draw_ahead(self) -> None:
        """The dealer hears "hit" and is quicker than the network."""
        due = self._screen.due
        player, delay_s = self._screen.players[due.seat], self._chance.uniform(0, 0.3)
        self._desk.send_after(delay_s, "decide", prompt=due.prompt, player=player, choice=pb.CHOICE_HIT)
        await self.draw()

    def _take(self) -> str:
        self._drawn.append(card := self._shoe.pop())
        return card

    async def _scan_real(self, card: str) -> None:
        if not await self._scan(card):
            self._pit.unread.append(card)

    async def _scan(self, card: str | None) -> int:
        """Gives the read, or 0 if the table has no card for it. A card lost in silence hangs it."""
        screen = self._screen
        last_read, gaps = screen.last_read, screen.gaps
        await self._wire.report(card)
        while screen.last_read == last_read and screen.gaps == gaps:
            await screen.changed()
        if screen.last_read == last_read:
            # The read may only be waiting out a grace, of no fixed length. A halted table takes it at once.
            await self._desk.send("act", act=pb.ACT_CALL_SUPERVISOR)
        seen = 0
        while screen.last_read == last_read and screen.sequence != seen:
            seen = screen.sequence
            await asyncio.sleep(_QUIET_S)
            await self._desk.look()
        if screen.last_read == last_read:
            self._chance.counts["reader.report lost in a gap"] += 1
            return 0
        if screen.last_read == screen.last_misread:
            self._pit.false_reads.add(screen.last_read)
            return 0
        return screen.last_read

    async def _misread(self) -> None:
        self._chance.counts["reader.misread"] += 1
        self._pit.unread.append(self._take())
        await self._scan(None)
        if self._screen.halted and self._chance.strikes("dealer.drew on while halted", 0.5):
            await self.draw()

    async def _impossible(self) -> None:
        left = Counter(self._shoe)
        if spent := [card for card in DECK if not left[card]]:
            self._chance.counts["reader.impossible card"] += 1
            self._pit.false_reads.add(await self._scan(self._chance.choice(spent)))

    # A mend is refused if play has moved on. The pit then lets the screen stand, and puts the shoe right.

    async def _phantom(self) -> None:
        self._chance.counts["reader.read with no card"] += 1
        card = self._chance.choice(self._shoe)
        read = await self._scan(card)
        if not read or await self._queued(read):
            self._pit.false_reads.add(read)
        elif not await self._mend("strike_card", read=read):
            self._shoe.remove(card)
            self._drawn.append(card)

    async def _missed(self) -> None:
        self._chance.counts["reader.card with no read"] += 1
        missed = self._take()
        self._wire.miss(missed)
        read = await self._scan(following := self._take())
        if not read or await self._queued(read):
            self._pit.unread += [missed] if read else [missed, following]
        elif not await self._mend("insert_card", before_read=read, card=missed):
            self._shoe.append(self._drawn.pop(-2))

    async def _wrong(self) -> None:
        real = self._take()
        told = self._chance.choice(self._shoe)
        if told == real:
            await self._scan_real(real)
            return
        self._chance.counts["reader.wrong card"] += 1
        read = await self._scan(told)
        if not read or await self._queued(read):
            self._pit.false_reads.add(read)
            self._pit.unread.append(real)
        elif not await self._mend("correct_card", read=read, card=real):
            self._shoe[self._shoe.index(told)], self._drawn[-1] = real, told

    async def _queued(self, read: int) -> bool:
        """Halts the table, and says whether the read has yet to go anywhere."""
        await self._desk.send("act", act=pb.ACT_CALL_SUPERVISOR)
        return any(waiting.read == read for waiting in (await self._desk.look()).queued)

    async def _mend(self, kind: str, **fields: int | str) -> bool:
        made = await self._pit.rule(kind, "sam", **fields)
        self._chance.counts["rulings.mend refused"] += not made
        return made
