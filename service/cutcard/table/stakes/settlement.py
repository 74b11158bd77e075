"""Works out what each wager of a finished round pays, and pays it."""

from collections.abc import Mapping

from cutcard import v1 as pb
from cutcard.blackjack.round.felt import Felt
from cutcard.blackjack.rules import payouts, side_bets
from cutcard.blackjack.rules.payouts import Paid
from cutcard.phrases import Money, Phrase, phrase
from cutcard.phrases.encoding import encode
from cutcard.table import messages
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.wager import Wager

_VOID = phrase("pays-void")


def settle(result: pb.RoundResult, ledger: Ledger, felt: Felt | None) -> None:
    """Lists the payouts in the result, and orders each win. A wager that was voided has gone back already."""
    paid = {wager.id: _pays(felt, wager) for wager in ledger.wagers} if felt else {}
    result.void = not paid
    _list_seats(result, ledger, felt, paid)
    for wager in ledger.wagers:
        ledger.transfers.pay(ledger.round_id, wager, paid[wager.id].amount)


def set_payout(payout: pb.Payout, outcome: pb.Outcome.ValueType, amount: int, why: Phrase) -> None:
    """For a payout whose wager is filled in."""
    currency = payout.wager.currency
    staked, back = Money(payout.wager.amount, currency), Money(amount, currency)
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


def _pays(felt: Felt, wager: Wager) -> Paid:
    box = felt.boxes[wager.seat]
    match wager.kind:
        case pb.WAGER_KIND_INSURANCE:
            return payouts.pay_insurance(wager.amount, felt.dealer)
        case pb.WAGER_KIND_PERFECT_PAIRS:
            return side_bets.pay_perfect_pairs(wager.amount, *box.first_two)
        case pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE:
            first, second = box.first_two
            return side_bets.pay_twenty_one_plus_three(wager.amount, first, second, felt.dealer[0])
    hand, original = box.hands[wager.hand - 1], wager.kind == pb.WAGER_KIND_BET
    return payouts.pay_hand(felt.rules, wager.amount, hand, felt.dealer, original=original)


def _list_seats(result: pb.RoundResult, ledger: Ledger, felt: Felt | None, paid: Mapping[str, Paid]) -> None:
    by_seat: dict[int, list[Wager]] = {}
    for wager in ledger.wagers + ledger.voided:
        by_seat.setdefault(wager.seat, []).append(wager)
    for number, own in sorted(by_seat.items()):
        seat = result.seats.add(seat=number, player=own[0].player, currency=own[0].currency)
        if felt:
            messages.add_hands(seat, felt.boxes[number])
        for wager in own:
            payout = seat.payouts.add()
            wager.fill(payout.wager)
            if pays := paid.get(wager.id):
                set_payout(payout, messages.OUTCOMES[pays.outcome], pays.amount, pays.why)
            else:
                mark_void(payout)
        add_up(seat)
