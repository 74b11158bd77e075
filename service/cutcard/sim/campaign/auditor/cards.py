"""Accounts for every card: the journal's reads, as ruled, must be the cards that left the shoe."""

from collections.abc import Sequence
from itertools import zip_longest

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check


class Cards:
    def __init__(self) -> None:
        # The reads since the last round ended, in the order that their cards left the shoe.
        self._order: list[int] = []
        self._faces: dict[int, str] = {}
        self._fates: dict[int, int] = {}
        self._keyed: set[int] = set()
        self._accounted: list[str] = []
        self._shoe_starts_at = 0

    def take_read(self, sequence: int, card: str) -> None:
        self._order.append(sequence)
        self._faces[sequence] = card

    def take_ruling(self, sequence: int, ruling: pb.Ruling) -> None:
        """One that was accepted."""
        match ruling.WhichOneof("kind"):
            case "key_card":
                queued = (r for r in self._order if self._fates.get(r) == pb.FATE_QUEUE)
                following = next((read for read in queued if read not in self._keyed), None)
                self._keyed.add(sequence)
                self._insert(sequence, ruling.key_card.card, following)
            case "insert_card":
                self._insert(sequence, ruling.insert_card.card, ruling.insert_card.before_read)
            case "correct_card":
                self._faces[ruling.correct_card.read] = ruling.correct_card.card

    def face(self, read: int) -> str:
        return self._faces.get(read, "")

    def set_fate(self, read: int, fate: int) -> None:
        self._fates[read] = fate

    def close_round(self, result: pb.RoundResult) -> dict[int, str]:
        """Gives the card of each read on the felt, in the order that they left the shoe."""
        hands: list[pb.Hand | pb.CommonHand] = [result.dealer_hand, result.common]
        hands += (hand for seat in result.seats for hand in seat.hands)
        on_felt = [pair for hand in hands for pair in zip_longest(hand.reads, hand.cards)]
        for read, card in on_felt:
            if self._faces.get(read) != card or self._fates.get(read) == pb.FATE_STRIKE:
                raise Breach(Check.CARD, f"a hand shows {card} for read {read}, which brought no such card")
        reads = {read for read, _ in on_felt}
        if len(reads) < len(on_felt):
            raise Breach(Check.CARD, "one read is in two places on the felt")
        in_order = {read: self._faces[read] for read in self._order if read in reads}
        self._close(reads, face_down=result.dealer_hand.face_down)
        return in_order

    def load_shoe(self) -> None:
        self._close(set())
        self._shoe_starts_at = len(self._accounted)

    def retire_shoe(self, retired: pb.ShoeRetired) -> None:
        self._close(set())
        gone = len(self._accounted) - self._shoe_starts_at
        if (retired.dealt + retired.burned, retired.left) != (gone, 52 * retired.decks - gone):
            counted = f"{retired.dealt} dealt, {retired.burned} burned and {retired.left} left"
            raise Breach(Check.CARD, f"{gone} cards left shoe {retired.shoe}, and it counts {counted}")

    def compare(self, drawn: Sequence[str]) -> None:
        # Play that was cut short leaves cards on the felt.
        in_play = [self._faces[read] for read in self._order if self._fates.get(read) != pb.FATE_STRIKE]
        for number, (real, known) in enumerate(zip_longest(drawn, self._accounted + in_play), 1):
            if real != known:
                raise Breach(Check.CARD, f"card {number} out of the shoe was {real}: the journal has {known}")

    def _insert(self, read: int, card: str, before: int | None) -> None:
        self._order.insert(len(self._order) if before is None else self._order.index(before), read)
        self._faces[read] = card

    def _close(self, on_felt: set[int], *, face_down: bool = False) -> None:
        real = [read for read in self._order if self._fates.get(read) != pb.FATE_STRIKE]
        loose = [read for read in real if read not in on_felt and self._fates.get(read) != pb.FATE_BURN]
        if len(loose) > face_down:
            raise Breach(Check.CARD, f"read {loose[0]} is in no hand, and was not burned or struck")
        self._accounted += [self._faces[read] for read in real]
        self._order, self._faces, self._fates, self._keyed = [], {}, {}, set()
