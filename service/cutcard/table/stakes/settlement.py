"""Works out what each wager of a finished round pays, and pays it."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cutcard import v1 as pb
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.round.position import Place, Position
from cutcard.blackjack.rules import payouts
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.payouts import Stake
from cutcard.currencies import journaled_places
from cutcard.phrases import Money, Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.table import messages
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.wager import Wager

_VOID = phrase("pays-void")
ON_A_HAND = (pb.WAGER_KIND_BET, pb.WAGER_KIND_SPLIT, pb.WAGER_KIND_DOUBLE)


class _Back(NamedTuple):
    """What one wager pays."""

    outcome: pb.Outcome.ValueType
    amount: int
    explanation: pb.Phrase
    line: str = ""
    free_win: int = 0


class Settlement:
    """Of a round whose cards are all out. A wager that was voided has gone back already."""

    def __init__(self, ledger: Ledger, felt: Felt | None) -> None:
        self._ledger = ledger
        self._felt = felt
        self.void = not (felt and ledger.wagers)
        self._wagers = ledger.voided | {place: ledger.at(place) for place in ledger.places}
        # Each player of the crowd, with their positions.
        self.crowd: dict[str, list[Place]] = {}
        for place in self._wagers:
            if place.player:
                self.crowd.setdefault(place.player, []).append(place)
        self._known: dict[Hashable, list[_Back]] = {}
        self._paid_to_seats: dict[str, int] = {}

    @property
    def has_chips(self) -> bool:
        """The dealer entered one of the wagers."""
        return any(wager.by_dealer for wagers in self._wagers.values() for wager in wagers)

    def list_seats(self, result: pb.RoundResult) -> None:
        for place in sorted(place for place in self._wagers if not place.player):
            backs = self._fill(result.seats.add(), place)
            for wager, back in zip(self._wagers[place], backs, strict=True):
                self._paid_to_seats[wager.id] = back.amount

    def total_crowd(self, result: pb.RoundResult) -> None:
        operators = {wagers[0].operator for wagers in self._wagers.values() if wagers[0].in_crowd}
        result.crowd_operators.extend(sorted(operators - {""}))
        sums: dict[tuple[int, str], list[int]] = {}
        places: dict[str, int | None] = {}
        for place, wagers in self._wagers.items():
            if place.player:
                places[wagers[0].currency] = wagers[0].decimal_places
                backs = self._backs(place)
                total = sums.setdefault((place.seat, wagers[0].currency), [0, 0, 0, 0])
                total[0] += 1
                total[1] += backs[0].outcome == pb.OUTCOME_VOID
                for wager, back in zip(wagers, backs, strict=True):
                    total[2] += wager.amount
                    total[3] += back.amount
        for (seat, currency), (positions, void, staked, paid) in sorted(sums.items()):
            result.crowd.add(
                seat=seat,
                currency=currency,
                positions=positions,
                void_positions=void,
                staked=staked,
                paid=paid,
                decimal_places=places[currency],
            )

    def pay_player(self, player: str) -> None:
        """All of one player's positions in the crowd."""
        ledger = self._ledger
        for place in sorted(self.crowd[player]):
            wagers = self._wagers[place]
            backs = self._fill(ledger.out.tell(player, wagers[0].operator, ledger.round_id).settled, place)
            for wager, back in zip(wagers, backs, strict=True):
                if wager.id in ledger.wagers:
                    ledger.pay(wager, back.amount)

    def pay_seats(self) -> None:
        """The last thing that is done with the ledger, so it is not kept up."""
        ledger = self._ledger
        for wager in ledger.wagers.values():
            ledger.transfers.pay(ledger.round_id, wager, self._paid_to_seats[wager.id])

    def _fill(self, into: pb.SeatResult, place: Place) -> list[_Back]:
        wagers, backs = self._wagers[place], self._backs(place)
        first = wagers[0]
        into.seat, into.player, into.operator = place.seat, first.player, first.operator
        into.currency, into.behind = first.currency, first.behind
        if first.decimal_places is not None:
            into.decimal_places = first.decimal_places
        if self._felt:
            position = self._felt.positions[place]
            self._ledger.renumber(place, position.box)
            messages.add_own_hands(into, position)
        for wager, back in zip(wagers, backs, strict=True):
            payout = into.payouts.add()
            wager.fill(payout.wager)
            payout.outcome, payout.amount = back.outcome, back.amount
            payout.explanation_phrase.CopyFrom(back.explanation)
            if back.line or back.free_win:
                payout.line, payout.free_win = back.line, back.free_win
        add_up(into)
        return backs

    def _backs(self, place: Place) -> list[_Back]:
        wagers, felt = self._wagers[place], self._felt
        if felt is None or place not in self._ledger.places:
            return [
                _Back(pb.OUTCOME_VOID, each.amount, _explain(each, each.amount, _VOID)) for each in wagers
            ]
        position = felt.positions[place]
        if not place.player:
            return list(_pay(wagers, position, felt.dealer))
        alike = position.shape, wagers[0].currency, *((w.spot, w.birth, w.amount) for w in wagers)
        if (backs := self._known.get(alike)) is None:
            backs = self._known[alike] = list(_pay(wagers, position, felt.dealer))
        return backs


def set_payout(payout: pb.Payout, outcome: pb.Outcome.ValueType, amount: int, why: Phrase) -> None:
    """For a payout whose wager is filled in."""
    payout.outcome, payout.amount = outcome, amount
    payout.explanation_phrase.CopyFrom(_explain(payout.wager, amount, why))


def _explain(wager: Wager | pb.Wager, amount: int, why: Phrase) -> pb.Phrase:
    return _explanation(why, wager.amount, amount, wager.currency, journaled_places(wager))


@lru_cache(maxsize=4096)
def _explanation(why: Phrase, staked: int, back: int, currency: str, places: int | None) -> pb.Phrase:
    stake, paid = Money(staked, currency, places), Money(back, currency, places)
    return encode(phrase("payout", why=why, staked=stake, back=paid))


def mark_void(payout: pb.Payout) -> None:
    set_payout(payout, pb.OUTCOME_VOID, payout.wager.amount, _VOID)


def add_up(seat: pb.SeatResult) -> None:
    staked = paid = 0
    for payout in seat.payouts[:]:
        staked += payout.wager.amount
        paid += payout.amount
    seat.staked, seat.paid, seat.net = staked, paid, paid - staked


def _pay(wagers: Sequence[Wager], position: Position, dealer: Sequence[Card]) -> Iterator[_Back]:
    """One position's wagers, in the order in which they were placed."""
    box, hands = position.box, position.hands
    born = {hand.birth: hand for hand in hands}
    stakes = [Stake(born[wager.birth], wager.amount) for wager in wagers if wager.kind in ON_A_HAND]
    paid_on_hands = iter(payouts.pay_stakes(box.rules, stakes, dealer))
    for wager in wagers:
        if wager.side_bet:
            paid = wager.side_bet.pay(wager.amount, box.first_two, dealer)
        elif wager.kind == pb.WAGER_KIND_INSURANCE:
            paid = payouts.pay_insurance(wager.amount, dealer)
        else:
            paid = next(paid_on_hands)
        outcome, amount, why, line = paid
        may_win_free = wager.kind == pb.WAGER_KIND_BET and (box.rules.free_double or box.rules.free_split)
        won = payouts.free_win(box.rules, wager.amount, hands, dealer) if may_win_free else 0
        if won:
            why = phrase("pays-with-free", why=why, won=Money.of(won, wager))
        yield _Back(messages.OUTCOMES[outcome], amount + won, _explain(wager, amount + won, why), line, won)
