"""Works out what each wager of a finished round pays, and pays it."""

from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.blackjack.round.box import Box
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.rules import payouts
from cutcard.blackjack.rules.cards import Card
from cutcard.blackjack.rules.payouts import Stake
from cutcard.phrases import Money, Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.table import messages
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.wager import Wager

_VOID = phrase("pays-void")
_ON_A_HAND = (pb.WAGER_KIND_BET, pb.WAGER_KIND_SPLIT, pb.WAGER_KIND_DOUBLE)


def settle(result: pb.RoundResult, ledger: Ledger, felt: Felt | None) -> None:
    """Lists the payouts in the result, and orders each win. A wager that was voided has gone back already."""
    by_seat: dict[int, list[Wager]] = {}
    for wager in ledger.wagers + ledger.voided:
        by_seat.setdefault(wager.seat, []).append(wager)
    counted = {wager.id for wager in ledger.wagers}
    for number, own in sorted(by_seat.items()):
        seat = result.seats.add(
            seat=number,
            player=own[0].player,
            currency=own[0].currency,
            decimal_places=own[0].decimal_places,
            operator=own[0].operator,
        )
        for wager in own:
            wager.fill(seat.payouts.add().wager)
        if felt:
            messages.add_hands(seat, felt.boxes[number])
        if felt and own[0].id in counted:
            _pay(seat.payouts, own, felt.boxes[number], felt.dealer)
        else:
            for payout in seat.payouts:
                mark_void(payout)
        add_up(seat)
    result.void = not (felt and counted)
    paid = {payout.wager.id: payout.amount for seat in result.seats for payout in seat.payouts}
    for wager in ledger.wagers:
        ledger.transfers.pay(ledger.round_id, wager, paid[wager.id])


def set_payout(payout: pb.Payout, outcome: pb.Outcome.ValueType, amount: int, why: Phrase) -> None:
    """For a payout whose wager is filled in."""
    staked, back = Money.of(payout.wager.amount, payout.wager), Money.of(amount, payout.wager)
    payout.outcome, payout.amount = outcome, amount
    payout.explanation_phrase.CopyFrom(encode(phrase("payout", why=why, staked=staked, back=back)))


def mark_void(payout: pb.Payout) -> None:
    set_payout(payout, pb.OUTCOME_VOID, payout.wager.amount, _VOID)


def add_up(seat: pb.SeatResult) -> None:
    staked = paid = 0
    for payout in seat.payouts:
        staked += payout.wager.amount
        paid += payout.amount
    seat.staked, seat.paid, seat.net = staked, paid, paid - staked


def _pay(into: Sequence[pb.Payout], wagers: Sequence[Wager], box: Box, dealer: Sequence[Card]) -> None:
    """One player's wagers on one box, in the order in which they were placed."""
    on_hands = [wager for wager in wagers if wager.kind in _ON_A_HAND]
    stakes = [Stake(box.hands[wager.hand - 1], wager.amount) for wager in on_hands]
    paid_on_hands = iter(payouts.pay_stakes(box.rules, stakes, dealer))
    for payout, wager in zip(into, wagers, strict=True):
        if wager.side_bet:
            paid = wager.side_bet.pay(wager.amount, box.first_two, dealer)
        elif wager.kind == pb.WAGER_KIND_INSURANCE:
            paid = payouts.pay_insurance(wager.amount, dealer)
        else:
            paid = next(paid_on_hands)
        outcome, amount, why, payout.line = paid
        if wager.kind == pb.WAGER_KIND_BET:
            payout.free_win = won = payouts.free_win(box.rules, wager.amount, box.hands, dealer)
            if won:
                amount, why = amount + won, phrase("pays-with-free", why=why, won=Money.of(won, wager))
        set_payout(payout, messages.OUTCOMES[outcome], amount, why)
