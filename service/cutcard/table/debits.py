"""What follows from the wallet's answer on a stake, or from its silence."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.table import offers, turns, wagers
from cutcard.table.state import Round, State, Wager

_CHOICES = {pb.WAGER_KIND_DOUBLE: Choice.DOUBLE, pb.WAGER_KIND_SPLIT: Choice.SPLIT}
_MAX_REASON = 200


def answered(state: State, answer: pb.WalletAnswer) -> None:
    round = state.round
    wager = round.pending.get(answer.wager) if round else None
    if round is None or wager is None:
        # A repeat, or too late: a wager that stopped pending without an answer has been rolled back.
        return
    if not answer.debited:
        _fail(state, round, wager, answer.status[:_MAX_REASON], nothing_taken=answer.nothing_taken)
        return
    wagers.confirm(state, round, wager)
    if wager.kind == pb.WAGER_KIND_INSURANCE:
        offers.take(state, wager.seat, Offer.INSURANCE, wager.by_dealer)
    elif wager.kind in _CHOICES:
        turns.make(state, _CHOICES[wager.kind], by_dealer=wager.by_dealer)


def give_up(state: State, round: Round) -> None:
    while round.pending:
        _fail(state, round, next(iter(round.pending.values())), "the wallet did not answer in time")


def _fail(state: State, round: Round, wager: Wager, reason: str, *, nothing_taken: bool = False) -> None:
    wagers.fail(state, round, wager, reason, nothing_taken=nothing_taken)
    if wager.kind == pb.WAGER_KIND_BET:
        wagers.refund_seat(state, round, wager.seat, "the bet beside it failed")
    elif wager.kind == pb.WAGER_KIND_INSURANCE:
        offers.take(state, wager.seat, Offer.DECLINE, wager.by_dealer)
    elif wager.kind in _CHOICES:
        round.unpaid.add(_CHOICES[wager.kind])
