"""A reader that does not always tell the truth about the cards, and what the pit does about it."""

import asyncio
from collections import deque
from typing import Any, Protocol, runtime_checkable

from cutcard import v1 as pb
from cutcard.sim.campaign.play.network import Network
from cutcard.sim.campaign.play.view import RecordingView
from cutcard.sim.people import Chance, Crew, act

# Long enough for a reader to send a read again after a restart.
_QUIET_S = 1.0
_TAGS_KEPT = 40


class Scanner(Protocol):
    """The table's reader, from the dealer's side."""

    async def report(self, card: str | None) -> None:
        """None is a misread."""

    def miss(self, card: str) -> None:
        """The card goes by, and its report never arrives."""

    def cut_card(self) -> bool:
        """False if the reader cannot report one."""


@runtime_checkable
class TagScanner(Protocol):
    """A reader that may tell one physical card from another."""

    def last_tag(self) -> bytes:
        """That of the card last reported. Empty if the reader has no tags."""

    def show_again(self, tag: bytes) -> None: ...


class FaultyReader:
    def __init__(
        self, network: Network, view: RecordingView, crew: Crew, scanner: Scanner, chance: Chance
    ) -> None:
        self.unread: list[str] = []
        """Cards that are out of the shoe and unknown to the table, in order."""
        self._network = network
        self._view = view
        self._shoe = crew.shoe
        self._supervisor = crew.supervisor
        self._scanner = scanner
        self._chance = chance
        self._drawn = view.evidence.drawn
        self._tagged = scanner if isinstance(scanner, TagScanner) else None
        # Each with its shoe: the latest cards that the table has had.
        self._tags: deque[tuple[str, bytes]] = deque(maxlen=_TAGS_KEPT)

    async def cut_card(self) -> None:
        if not self._scanner.cut_card():
            await self._network.send(act(pb.ACT_CUT_CARD))

    async def deal(self) -> None:
        """Now and then, a card that is due goes wrong."""
        chance, due, cards = self._chance, self._view.due, self._shoe.cards
        if not cards and due.kind in (pb.DUE_KIND_CARD, pb.DUE_KIND_BURN):
            await self._view.changed()
        elif len(cards) > 2 and due.kind == pb.DUE_KIND_CARD and chance.one_in(70):
            faults = [self._misread, self._misread, self._impossible, self._phantom, self._missed]
            # A hole card can be corrected only once it has been turned.
            await chance.choice(faults if due.face_down else [*faults, self._wrong])()
        else:
            self._pass_a_tag_again()
            await self.draw()

    def _pass_a_tag_again(self) -> None:
        """The card may still be in view, or be from this round, or be from an earlier one."""
        if (
            self._tagged
            and self._tags
            and self._view.due.kind == pb.DUE_KIND_CARD
            and self._chance.one_in(15)
        ):
            shoe, tag = self._tags[self._chance.choice((0, -1, -1))]
            if shoe == self._view.shoe.shoe:
                self._chance.counts["reader.tag seen again"] += 1
                self._tagged.show_again(tag)

    async def draw(self) -> None:
        if self._shoe.cards:
            await self._scan_real(self._take())

    def _take(self) -> str:
        self._drawn.append(card := self._shoe.cards.pop())
        return card

    async def _scan_real(self, card: str) -> None:
        shoe = self._view.shoe.shoe if self._view.due.kind == pb.DUE_KIND_CARD else ""
        if not await self._scan(card):
            self.unread.append(card)
        elif shoe and self._tagged and (tag := self._tagged.last_tag()):
            self._tags.append((shoe, tag))

    async def _scan(self, card: str | None) -> int:
        """Gives the read, or 0 if the table has no card for it. A card lost in silence hangs it."""
        view = self._view
        last_read, gaps = view.last_read, view.gaps
        await self._scanner.report(card)
        while view.last_read == last_read and view.gaps == gaps:
            await view.changed()
        if view.last_read == last_read:
            # The read may only be waiting out a grace, of no fixed length. A halted table takes it at once.
            await self._network.send(act(pb.ACT_CALL_SUPERVISOR))
        seen = 0
        while view.last_read == last_read and view.sequence != seen:
            seen = view.sequence
            await asyncio.sleep(_QUIET_S)
            await self._network.look()
        if view.last_read == last_read:
            self._chance.counts["reader.report lost in a gap"] += 1
            return 0
        if view.last_read == view.last_misread:
            self._supervisor.false_reads.add(view.last_read)
            return 0
        return view.last_read

    async def _misread(self) -> None:
        self._chance.counts["reader.misread"] += 1
        self.unread.append(self._take())
        await self._scan(None)
        if self._view.halted and self._chance.strikes("dealer.drew on while halted", 0.5):
            await self.draw()

    async def _impossible(self) -> None:
        if spent := self._shoe.spent_cards:
            self._chance.counts["reader.impossible card"] += 1
            self._supervisor.false_reads.add(await self._scan(self._chance.choice(spent)))

    # A mend is refused if play has moved on. The pit then lets the screen stand, and puts the shoe right.

    async def _phantom(self) -> None:
        self._chance.counts["reader.read with no card"] += 1
        card = self._chance.choice(self._shoe.cards)
        read = await self._scan(card)
        if not read or await self._queued(read):
            self._supervisor.false_reads.add(read)
        elif not await self._mend("strike_card", read=read):
            self._shoe.cards.remove(card)
            self._drawn.append(card)

    async def _missed(self) -> None:
        self._chance.counts["reader.card with no read"] += 1
        missed = self._take()
        self._scanner.miss(missed)
        read = await self._scan(following := self._take())
        if not read or await self._queued(read):
            self.unread += [missed] if read else [missed, following]
        elif not await self._mend("insert_card", before_read=read, card=missed):
            self._shoe.cards.append(self._drawn.pop(-2))

    async def _wrong(self) -> None:
        real = self._take()
        told = self._chance.choice(self._shoe.cards)
        if told == real:
            await self._scan_real(real)
            return
        self._chance.counts["reader.wrong card"] += 1
        read = await self._scan(told)
        if not read or await self._queued(read):
            self._supervisor.false_reads.add(read)
            self.unread.append(real)
        elif not await self._mend("correct_card", read=read, card=real):
            cards = self._shoe.cards
            cards[cards.index(told)], self._drawn[-1] = real, told

    async def _queued(self, read: int) -> bool:
        """Halts the table, and says whether the read has yet to go anywhere."""
        await self._network.send(act(pb.ACT_CALL_SUPERVISOR))
        return any(waiting.read == read for waiting in (await self._network.look()).queued)

    async def _mend(self, kind: str, **fields: Any) -> bool:
        made = await self._network.send(self._supervisor.rule(kind, **fields))
        self._chance.counts["rulings.mend refused"] += not made
        return made
