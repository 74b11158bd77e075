"""What follows from the wallet's answer on a stake, or from its silence."""

from dataclasses import replace

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.phrases import Phrase, phrase, verbatim
from cutcard.table.players import decisions, offers
from cutcard.table.rounds.round import Round
from cutcard.table.stakes.wager import Wager
from cutcard.table.state import State

_CHOICES = {pb.WAGER_KIND_DOUBLE: Choice.DOUBLE, pb.WAGER_KIND_SPLIT: Choice.SPLIT}
_MAX_REASON = 200


def answered(state: State, answer: pb.WalletAnswer) -> None:
    round = state.rounds.current
    wager = round.ledger.pending.get(answer.wager) if round else None
    if round is None or wager is None:
        # A repeat, or too late: a wager that stopped pending without an answer has been rolled back.
        return
    if not answer.debited:
        _refused(state, round, wager, answer)
        return
    round.ledger.confirm(wager)
    if wager.kind == pb.WAGER_KIND_INSURANCE:
        offers.take(state, wager.seat, Offer.INSURANCE, wager.by_dealer)
    elif wager.kind in _CHOICES:
        decisions.make(state, _CHOICES[wager.kind], by_dealer=wager.by_dealer)


def parked(state: State, parked: pb.TransferParked) -> None:
    state.out.add(pb.Event(transfer_parked=parked))
    announce(
        state,
        pb.TransferOutcome(
            transfer=parked.transfer,
            state=pb.TRANSFER_STATE_PARKED,
            cause=parked.cause,
            shortfall=parked.shortfall,
        ),
    )


def outcomes(state: State, given: pb.WalletOutcomes) -> None:
    for outcome in given.outcomes:
        state.out.add(pb.Event(transfer_outcome=outcome))


def announce(state: State, outcome: pb.TransferOutcome) -> None:
    if state.session.settings.engine.journals_outcomes:
        state.out.add(pb.Event(transfer_outcome=outcome))


def give_up(state: State, round: Round) -> None:
    while pending := round.ledger.pending:
        _fail(state, round, next(iter(pending.values())), phrase("wallet-too-slow"))


def _refused(state: State, round: Round, wager: Wager, answer: pb.WalletAnswer) -> None:
    ledger, session = round.ledger, state.session
    if answer.needs_replaced_stake and ledger.refund_replaced(wager):
        # The player can pay for the raise, but not for both stakes at once.
        again = replace(wager, id=ledger.new_id(), replaces=None)
        ledger.fail(wager, phrase("stake-asked-again"), nothing_taken=answer.nothing_taken)
        ledger.place(again, wallet=True)
        return
    _fail(state, round, wager, verbatim(answer.status[:_MAX_REASON]), nothing_taken=answer.nothing_taken)
    if (
        answer.player_refused
        and session.settings.engine.frees_refused_seats
        and not ledger.of_seat(wager.seat)
    ):
        session.seats.free(wager.seat, "refused")


def _fail(state: State, round: Round, wager: Wager, reason: Phrase, *, nothing_taken: bool = False) -> None:
    round.ledger.fail(wager, reason, nothing_taken=nothing_taken)
    if wager.kind == pb.WAGER_KIND_BET:
        if not any(each.kind == pb.WAGER_KIND_BET for each in round.ledger.of_seat(wager.seat)):
            round.ledger.refund_seat(wager.seat, phrase("refund-bet-failed"))
    elif wager.kind == pb.WAGER_KIND_INSURANCE:
        offers.take(state, wager.seat, Offer.DECLINE, wager.by_dealer)
    elif wager.kind in _CHOICES:
        round.mark_unpaid(_CHOICES[wager.kind])
