"""Whether a round's result follows from its cards, and from what its players asked for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor import blackjack, side_bets
from cutcard.sim.campaign.auditor.blackjack import Hand, Line
from cutcard.sim.campaign.auditor.evidence import Breach, Check
from cutcard.sim.campaign.auditor.positions import OWN_KINDS
from cutcard.sim.campaign.auditor.rounds import COMMON_SEAT, Place, Round


class Judge:
    """`cards` has the card of each read on the felt, in the order that they left the shoe."""

    def __init__(self, round: Round, result: pb.RoundResult, cards: Mapping[int, str]) -> None:
        self._round = round
        self._rules = round.rules
        self._result = result
        self._cards = cards
        self._dealer = list(result.dealer_hand.cards)
        self._dealt = 1 if round.rules.hole_card == "none" else 2
        self._results = {(seat.seat, ""): seat for seat in result.seats} | round.settled
        self._played = {place: each for place, each in sorted(round.positions.items()) if each.counted}
        # Cards may have been drawn for a position that was voided afterwards.
        self._had_voids = any(each.may_be_void for each in round.positions.values())
        self._runs: dict[int, list[str]] = {}
        self.hands: dict[Place, list[Hand]] = {}

    def judge(self) -> None:
        if self._result.void and not self._round.void and self._played:
            raise Breach(Check.PAYOUT, "the round is void, and nobody ruled so")
        for place in sorted(self._played.keys() | self._results.keys()):
            with _about(place):
                self._judge_refunds(place)
        if not self._played:
            return
        self._judge_order()
        for place in self._played:
            with _about(place):
                self._judge_play(place)
                self._judge_pay(place)
        if self._round.common and not self._had_voids:
            most = max(sum(len(hand.cards) for hand in own) for own in self.hands.values())
            if most < len(self._runs[COMMON_SEAT]):
                raise Breach(Check.PLAY, "a common card was dealt that nobody needed")
        self._judge_dealer()

    def _judge_refunds(self, place: Place) -> None:
        round, position = self._round, self._round.positions[place]
        if position.counted and (round.void or not round.voided.isdisjoint(position.counted)):
            raise Breach(Check.PAYOUT, "a wager that was voided still counts")
        if place not in self._results:
            raise Breach(Check.PAYOUT, "it had a stake, and has no result")
        for payout in self._results[place].payouts:
            if (wager := payout.wager).id in position.counted:
                continue
            if not (round.void or position.may_be_void):
                raise Breach(Check.PAYOUT, f"wager {wager.id} was paid, and did not count")
            if payout.amount != wager.amount:
                raise Breach(Check.PAYOUT, f"void wager {wager.id} of {wager.amount} got {payout.amount}")

    def _judge_order(self) -> None:
        order = {read: number for number, read in enumerate(self._cards)}.__getitem__
        by_seat = {
            seat: sorted((read for hand in self._results[seat, ""].hands for read in hand.reads), key=order)
            for seat, player in self._played
            if not player
        }
        if self._round.common:
            by_seat = {COMMON_SEAT: list(self._result.common.reads)}
        reads, house = by_seat.values(), list(self._result.dealer_hand.reads)
        if len(house) < self._dealt or any(len(own) < 2 for own in reads):
            raise Breach(Check.PLAY, "the round was settled before it was dealt")
        in_turn = [own[0] for own in reads] + house[:1] + [own[1] for own in reads] + house[1 : self._dealt]
        in_turn += [read for own in reads for read in own[2:]] + house[self._dealt :]
        if in_turn != sorted(in_turn, key=order):
            raise Breach(Check.PLAY, "the cards did not go to the hands in the order that they left the shoe")
        self._runs = {seat: [self._cards[read] for read in own] for seat, own in by_seat.items()}

    def _judge_play(self, place: Place) -> None:
        (seat, player), position, shown = place, self._played[place], self._results[place]
        if seat not in self._runs:
            raise Breach(Check.PAYOUT, "it was played behind a seat that has no bet")
        run = self._runs[seat]
        if player and not self._round.common:
            if position.offer == pb.OFFER_SURRENDER:
                raise Breach(Check.PLAY, "it surrendered without its seat")
            blackjack.require_offer(self._rules, Hand(run[:2]), position.offer, self._dealer[0])
            hands = self.hands[seat, ""]
            self.hands[place] = position.part_in(hands)
        else:
            hands = blackjack.play(self._rules, run, position.offer, position.decisions, self._dealer)
            self.hands[place] = hands
        if not player and sum(len(hand.cards) for hand in hands) < len(run):
            raise Breach(Check.PLAY, "it had a card that was not due")
        if [hand.cards for hand in hands] != [list(hand.cards) for hand in shown.hands]:
            raise Breach(Check.PLAY, "its cards went to the wrong hands")
        if self._round.common and shown.path != position.path:
            raise Breach(Check.PLAY, f"it is on path {shown.path!r}, and took {position.path!r}")

    def _judge_pay(self, place: Place) -> None:
        bet, payouts = self._played[place].bet, self._results[place].payouts
        owed = self._hand_lines(place, self._dealer) + self._side_lines(place, self._dealer)
        paid = [(payout.wager.kind, payout.wager.amount, payout.amount) for payout in payouts]
        if sorted(paid) != sorted(owed):
            raise Breach(Check.PAYOUT, f"it was paid {_spell(paid)}, and is owed {_spell(owed)}")
        if any((p.wager.player, p.wager.currency) != (bet.player, bet.currency) for p in payouts):
            raise Breach(Check.PAYOUT, "it was paid to another player, or in another currency")

    def _hand_lines(self, place: Place, dealer: list[str]) -> list[Line]:
        position = self._played[place]
        return blackjack.pay_hands(self._rules, position.amount, self.hands[place], position.offer, dealer)

    def _side_lines(self, place: Place, dealer: list[str]) -> list[Line]:
        two, settings = self._runs[place[0]][:2], self._round.settings
        return [
            (
                OWN_KINDS.get(name, pb.WAGER_KIND_SIDE_BET),
                stake,
                stake + int(stake * side_bets.odds_of(name, settings)(two, dealer)),
            )
            for name, stake in self._played[place].stakes().items()
            if name
        ]

    def _judge_dealer(self) -> None:
        rules, dealer = self._rules, self._dealer
        plays_out = any(hand.live for own in self.hands.values() for hand in own) or any(
            side_bets.rides_on_dealer(name, self._runs[seat][:2])
            for (seat, _), position in self._played.items()
            for name in position.stakes()
        )

        def due(cards: list[str]) -> bool:
            if plays_out:
                return blackjack.must_draw(rules, cards)
            natural = [*cards, "Ts" if cards[0][0] == "A" else "As"]
            return blackjack.is_natural(natural) and self._nets(natural) != self._nets(cards)

        for size in range(self._dealt, len(dealer)):
            if not (due(dealer[:size]) or (self._had_voids and blackjack.must_draw(rules, dealer[:size]))):
                raise Breach(Check.PLAY, f"the dealer drew on {' '.join(dealer[:size])}")
        if due(dealer):
            raise Breach(Check.PLAY, f"the dealer stood on {' '.join(dealer)}")

    def _nets(self, dealer: list[str]) -> list[int]:
        hands = [sum(back for _, _, back in self._hand_lines(place, dealer)) for place in self._played]
        return hands + [back for place in self._played for _, _, back in self._side_lines(place, dealer)]


@contextmanager
def _about(place: Place) -> Iterator[None]:
    seat, player = place
    try:
        yield
    except Breach as breach:
        raise Breach(
            breach.check, f"{player and f'{player} in the crowd on '}seat {seat}: {breach}"
        ) from None


def _spell(lines: Sequence[Line]) -> str:
    return ", ".join(f"{back} on {stake}" for _, stake, back in sorted(lines))
