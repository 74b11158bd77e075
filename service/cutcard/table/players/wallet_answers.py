"""What follows from the wallet's answer on a stake, or from its silence."""

from dataclasses import replace

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import Offer
from cutcard.phrases import Phrase, phrase, verbatim
from cutcard.table.players import decisions, offers
from cutcard.table.rounds.round import Round
from cutcard.table.stakes.wager import Wager
from cutcard.table.state import State

_MAX_REASON = 200


def answered(state: State, answer: pb.WalletAnswer) -> None:
    round, tips = state.rounds.current, state.rounds.tips
    if answer.wager in tips.pending:
        if answer.debited:
            tips.confirm(answer.wager)
        else:
            tips.fail(answer.wager, verbatim(answer.status[:_MAX_REASON]), nothing_taken=answer.nothing_taken)
        return
    wager = round.ledger.pending.get(answer.wager) if round else None
    if round is None or wager is None:
        # A repeat, or too late: a wager that stopped pending without an answer has been rolled back.
        return
    if not answer.debited:
        _refused(state, round, wager, answer)
        return
    round.ledger.confirm(wager)
    if wager.kind == pb.WAGER_KIND_INSURANCE:
        offers.take(state, wager.place, Offer.INSURANCE, wager.by_dealer)
    elif choice := decisions.PAID_FOR.get(wager.kind):
        if wager.behind:
            state.rounds.in_play()[1].follow(wager.place, choice, wager.birth)
        else:
            decisions.make(state, wager.place, choice, by_dealer=wager.by_dealer)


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


def give_up(state: State, round: Round, *, crowd_only: bool = False) -> None:
    pending = round.ledger.pending

    def fail(wager: Wager) -> None:
        # A side bet goes back with its bet.
        if wager.id in pending:
            _fail(state, round, wager, phrase("wallet-too-slow"))

    state.out.for_each([wager for wager in pending.values() if wager.in_crowd or not crowd_only], fail)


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
        and not wager.in_crowd
        and session.settings.engine.frees_refused_seats
        and not ledger.of_seat(wager.seat)
    ):
        session.seats.free(wager.seat, "refused")


def _fail(state: State, round: Round, wager: Wager, reason: Phrase, *, nothing_taken: bool = False) -> None:
    round.ledger.fail(wager, reason, nothing_taken=nothing_taken)
    if wager.kind == pb.WAGER_KIND_BET:
        if not any(each.kind == pb.WAGER_KIND_BET for each in round.ledger.at(wager.place)):
            round.ledger.refund_place(wager.place, phrase("refund-bet-failed"))
    elif wager.kind == pb.WAGER_KIND_INSURANCE:
        offers.take(state, wager.place, Offer.DECLINE, wager.by_dealer)
    elif (choice := decisions.PAID_FOR.get(wager.kind)) and not wager.behind:
        round.mark_unpaid(wager.place, choice)
