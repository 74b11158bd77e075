"""Knows which cards lie face up, and finds any other in what the service showed."""

import re
from collections.abc import Iterable, Iterator

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor import blackjack
from cutcard.sim.campaign.auditor.evidence import Breach, Check, Finding

# A card as a word of its own, and not as part of an id or of base64.
_CARD = re.compile(r"[2-9TJQKA][shdc](?![\w+/=-])(?<![\w+/=-]..)")
# And as a sentence shows it.
_FACE = re.compile(r"(10|[2-9JQKA])([♠♥♦♣])")
_SUITS = dict(zip("♠♥♦♣", "shdc", strict=True))


class Secrecy:
    def __init__(self) -> None:
        self._face_up: dict[str, set[str]] = {}
        self._now: set[str] = set()
        self._has_hole_card = self._up_card_dealt = self._turned = False

    def open_round(self, round_id: str, rules: pb.Rules) -> None:
        self._now = self._face_up[round_id] = set()
        self._has_hole_card = rules.hole_card != "none"
        self._up_card_dealt = self._turned = False

    @property
    def _hidden(self) -> bool:
        return self._has_hole_card and not self._turned

    def deal(self, dealt: pb.CardDealt, card: str) -> None:
        if dealt.seat == 0:
            self._check_dealer_hand(dealt.after)
            hole, self._up_card_dealt = self._hidden and self._up_card_dealt, True
            if hole:
                if dealt.card:
                    raise Breach(Check.SECRECY, "the hole card was shown as it was dealt")
                return
        self._now.add(card)

    def turn(self, card: str, *, allowed: bool) -> None:
        if not allowed:
            raise Breach(Check.SECRECY, "the hole card was shown, and the dealer had not turned it")
        self._turned = True
        self._now.add(card)

    def mend(self, mended: pb.RoundMended) -> None:
        self._check_dealer_hand(mended.dealer_hand)
        self._up_card_dealt = bool(mended.dealer_hand.cards)
        self._now.update(mended.common.cards)
        self._now.update(mended.dealer_hand.cards, *(hand.cards for s in mended.seats for hand in s.hands))

    def propose(self, ruling: pb.Ruling) -> None:
        """A correction's effect shows the hands as the supervisor sees them on the real felt."""
        self._now.add(ruling.correct_card.card or ruling.insert_card.card)

    def end_round(self, result: pb.RoundResult) -> None:
        self._check_dealer_hand(result.dealer_hand)

    def check_update(self, update: pb.Update, rounds: Iterable[str]) -> None:
        """`rounds` are the earlier rounds that it speaks of."""
        self._check_text(str(update), rounds, "an update")

    def check_state(self, state: pb.TableState) -> None:
        self._check_dealer_hand(state.dealer_hand)
        settled = [state.last_result.round, *(proposal.standing.round for proposal in state.proposals)]
        self._check_text(str(state), settled, "a state")

    def _check_text(self, text: str, rounds: Iterable[str], where: str) -> None:
        faces = {(rank[0].replace("1", "T") + _SUITS[suit]) for rank, suit in _FACE.findall(text)}
        shown = {*_CARD.findall(text), *faces} - self._now
        if secret := shown.difference(*(self._face_up.get(round_id, ()) for round_id in rounds)):
            raise Breach(Check.SECRECY, f"{where} names {min(secret)}, which is not face up")

    def _check_dealer_hand(self, hand: pb.Hand) -> None:
        if not self._hidden:
            return
        up = hand.cards[:1]
        told = len(hand.cards), hand.total, hand.soft, hand.blackjack
        if told != (len(up), blackjack.best(up), blackjack.best(up) == 11, False):
            raise Breach(Check.SECRECY, "the dealer's hand tells of more than the up card")


def check_output(lines: Iterable[str]) -> Iterator[Finding]:
    """The log and the metrics may name no card at all."""
    if line := next(filter(_CARD.search, lines), None):
        yield Finding(Check.SECRECY, f"the service's output names a card: {line[:300]}")
