"""One round: what the players asked for, and whether its result follows from that and the cards."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor import blackjack, side_bets
from cutcard.sim.campaign.auditor.blackjack import Hand, Line
from cutcard.sim.campaign.auditor.evidence import Breach, Check

_OWN_KINDS = {"perfect_pairs": pb.WAGER_KIND_PERFECT_PAIRS, "21+3": pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE}


class Round:
    def __init__(self, round_id: str, rules: pb.Rules) -> None:
        self.id = round_id
        self.rules = rules
        self._bets: dict[int, pb.PlaceBetRequest] = {}
        self._counted: dict[str, pb.Wager] = {}
        self._offers_asked: dict[int, int] = {}
        self._offers: dict[int, int] = {}
        self._choice_asked: tuple[int, int] | None = None
        self._decisions: defaultdict[int, list[pb.Decided]] = defaultdict(list)
        self._first_two: dict[int, list[str]] = {}
        self._void_seats: set[int] = set()
        self._void = False

    @property
    def has_stakes(self) -> bool:
        return bool(self._counted)

    def take_command(self, command: pb.Command, due: pb.Due) -> None:
        """One that was accepted while `due` was due."""
        kind = command.WhichOneof("kind") or ""
        request = getattr(command, kind)
        if kind != "rule" and (named := getattr(request, "round", "")) and named != self.id:
            raise Breach(Check.ANSWER, f"a late {kind} for round {named} landed on round {self.id}")
        match kind:
            case "place_bet":
                self._bets[request.seat] = request
            case "answer_offer":
                self._offers_asked[request.seat] = request.offer
            case "decide":
                if (due.kind, due.prompt) != (pb.DUE_KIND_DECISION, request.prompt):
                    raise Breach(Check.ANSWER, f"a late decision for prompt {request.prompt} was taken")
                self._choice_asked = due.seat, request.choice

    def take_ruling(self, ruling: pb.Ruling) -> None:
        self._void |= ruling.HasField("void_round")
        if ruling.HasField("void_seat"):
            self._void_seats.add(ruling.void_seat.seat)

    def take_wager(self, wager: pb.Wager) -> None:
        if wager.state == pb.WAGER_STATE_CONFIRMED:
            self._counted[wager.id] = wager
        else:
            self._counted.pop(wager.id, None)

    def take_offer(self, answered: pb.OfferAnswered) -> None:
        if answered.offer not in (pb.OFFER_DECLINE, self._offers_asked.get(answered.seat)):
            raise Breach(Check.PLAY, f"seat {answered.seat} was given an offer that it did not ask for")
        self._offers[answered.seat] = answered.offer

    def take_decision(self, decided: pb.Decided, *, by_timer: bool) -> None:
        asked, self._choice_asked = self._choice_asked, None
        if not (by_timer if decided.timed_out else asked == (decided.seat, decided.choice)):
            raise Breach(Check.PLAY, f"seat {decided.seat} was given a decision that it did not make")
        self._decisions[decided.seat].append(decided)

    def judge(self, result: pb.RoundResult, cards: Mapping[int, str]) -> None:
        if result.void and not self._void and self._counted:
            raise Breach(Check.PAYOUT, "the round is void, and nobody ruled so")
        played = set() if self._void else {wager.seat for wager in self._counted.values()}
        seats = {seat.seat: seat for seat in result.seats}
        if missing := played - seats.keys():
            raise Breach(Check.PAYOUT, f"seat {min(missing)} had a stake, and has no result")
        for seat in result.seats:
            for payout in seat.payouts:
                self._judge_refund(payout)
        if played:
            self._judge_play([seats[number] for number in sorted(played)], result.dealer_hand, cards)

    def _judge_refund(self, payout: pb.Payout) -> None:
        wager = payout.wager
        if wager.id not in self._counted:
            if not (self._void or wager.seat in self._void_seats):
                raise Breach(Check.PAYOUT, f"wager {wager.id} was paid, and did not count")
            if payout.amount != wager.amount:
                raise Breach(Check.PAYOUT, f"void wager {wager.id} of {wager.amount} got {payout.amount}")
        elif self._void:
            raise Breach(Check.PAYOUT, f"wager {wager.id} still counts in a void round")

    def _judge_play(self, seats: Sequence[pb.SeatResult], dealer: pb.Hand, cards: Mapping[int, str]) -> None:
        place = {read: number for number, read in enumerate(cards)}
        reads = [
            sorted((r for hand in seat.hands for r in hand.reads), key=place.__getitem__) for seat in seats
        ]
        house, dealt = list(dealer.reads), 1 if self.rules.hole_card == "none" else 2
        if len(house) < dealt or any(len(own) < 2 for own in reads):
            raise Breach(Check.PLAY, "the round was settled before it was dealt")
        in_turn = [own[0] for own in reads] + house[:1] + [own[1] for own in reads] + house[1:dealt]
        in_turn += [read for own in reads for read in own[2:]] + house[dealt:]
        if in_turn != sorted(in_turn, key=place.__getitem__):
            raise Breach(Check.PLAY, "the cards did not go to the hands in the order that they left the shoe")
        hands = {}
        for seat, own in zip(seats, reads, strict=True):
            try:
                hands[seat.seat] = self._judge_seat(seat, [cards[r] for r in own], list(dealer.cards))
            except Breach as breach:
                raise Breach(breach.check, f"seat {seat.seat}: {breach}") from None
        self._judge_dealer(list(dealer.cards), dealt, hands)

    def _judge_seat(self, seat: pb.SeatResult, cards: list[str], dealer: list[str]) -> list[Hand]:
        bet, offer = self._bets[seat.seat], self._offers.get(seat.seat, 0)
        hands = blackjack.play_seat(self.rules, cards, offer, self._decisions[seat.seat], dealer)
        if [hand.cards for hand in hands] != [list(hand.cards) for hand in seat.hands]:
            raise Breach(Check.PLAY, "its cards went to the wrong hands")
        owed = blackjack.pay_hands(self.rules, bet.amount, hands, offer, dealer)
        self._first_two[seat.seat] = cards[:2]
        owed += self._side_lines(seat.seat, dealer)
        paid = [(payout.wager.kind, payout.wager.amount, payout.amount) for payout in seat.payouts]
        if sorted(paid) != sorted(owed):
            raise Breach(Check.PAYOUT, f"it was paid {_spell(paid)}, and is owed {_spell(owed)}")
        if any((p.wager.player, p.wager.currency) != (bet.player, bet.currency) for p in seat.payouts):
            raise Breach(Check.PAYOUT, "it was paid to another player, or in another currency")
        return hands

    def _side_stakes(self, seat: int) -> dict[str, int]:
        """As they were asked for, of those that the wallet confirmed."""
        bet = self._bets[seat]
        asked = {"perfect_pairs": bet.perfect_pairs, "21+3": bet.twenty_one_plus_three}
        asked |= {stake.name: stake.amount for stake in bet.side_bets}
        counted = (wager.side_bet for wager in self._counted.values() if wager.seat == seat)
        return {name: asked.get(name, 0) for name in counted if name}

    def _side_lines(self, seat: int, dealer: list[str]) -> list[Line]:
        return [
            (
                _OWN_KINDS.get(name, pb.WAGER_KIND_SIDE_BET),
                stake,
                stake + int(stake * side_bets.ODDS[name](self._first_two[seat], dealer)),
            )
            for name, stake in self._side_stakes(seat).items()
        ]

    def _judge_dealer(self, dealer: list[str], dealt: int, hands: dict[int, list[Hand]]) -> None:
        rides_on_dealer = any(
            "bust_it" in self._side_stakes(seat) and not own[0].natural for seat, own in hands.items()
        )

        def due(cards: list[str]) -> bool:
            if rides_on_dealer or any(hand.live for own in hands.values() for hand in own):
                return blackjack.must_draw(self.rules, cards)
            natural = [*cards, "Ts" if cards[0][0] == "A" else "As"]
            return blackjack.is_natural(natural) and self._nets(hands, natural) != self._nets(hands, cards)

        for size in range(dealt, len(dealer)):
            # The dealer may have drawn against a seat that was voided afterwards.
            if not (
                due(dealer[:size]) or (self._void_seats and blackjack.must_draw(self.rules, dealer[:size]))
            ):
                raise Breach(Check.PLAY, f"the dealer drew on {' '.join(dealer[:size])}")
        if due(dealer):
            raise Breach(Check.PLAY, f"the dealer stood on {' '.join(dealer)}")

    def _nets(self, hands: dict[int, list[Hand]], dealer: list[str]) -> list[int]:
        lines = (
            blackjack.pay_hands(self.rules, self._bets[seat].amount, own, self._offers.get(seat, 0), dealer)
            for seat, own in hands.items()
        )
        sides = [back for seat in hands for _, _, back in self._side_lines(seat, dealer)]
        return [sum(back for _, _, back in own) for own in lines] + sides


def _spell(lines: Sequence[Line]) -> str:
    return ", ".join(f"{back} on {stake}" for _, stake, back in sorted(lines))
