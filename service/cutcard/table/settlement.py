"""The end of a round: every wager is paid, or every stake goes back."""

from cutcard import v1 as pb
from cutcard.game import payouts, side_bets
from cutcard.table import messages, reads, wagers
from cutcard.table.felt import Felt
from cutcard.table.state import Round, State, Wager


def settle(state: State) -> None:
    round, felt = state.in_play()
    paid = [(wager, _pay(felt, wager)) for wager in round.wagers]
    _finish(state, round, [_payout(wager, each) for wager, each in paid])
    for wager, each in paid:
        wagers.pay(state, round.id, wager, each.amount)


def void(state: State, round: Round) -> None:
    for seat in sorted({wager.seat for wager in round.wagers}):
        round.voided += wagers.refund_seat(state, round, seat, "the round was voided")
    if round.felt and round.felt.held:
        reads.burn_on_felt(state, round.felt, round.felt.held, "ruling")
    _finish(state, round, [])


def void_payout(wager: pb.Wager) -> pb.Payout:
    explanation = f"void: {wager.amount} staked, {wager.amount} back"
    return pb.Payout(wager=wager, outcome=pb.OUTCOME_VOID, amount=wager.amount, explanation=explanation)


def add_up(seat: pb.SeatResult) -> None:
    staked = paid = 0
    for payout in seat.payouts:
        staked += payout.wager.amount
        paid += payout.amount
    seat.staked, seat.paid, seat.net = staked, paid, paid - staked


def _pay(felt: Felt, wager: Wager) -> payouts.Paid:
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


def _payout(wager: Wager, paid: payouts.Paid) -> pb.Payout:
    return pb.Payout(
        wager=messages.wager(wager),
        outcome=messages.OUTCOMES[paid.outcome],
        amount=paid.amount,
        explanation=f"{paid.why}: {wager.amount} staked, {paid.amount} back",
    )


def _finish(state: State, round: Round, paid: list[pb.Payout]) -> None:
    assert state.shoe
    event = pb.Event(
        round_ended=pb.RoundResult(
            round=round.id,
            shoe=state.shoe.id,
            dealer=state.dealer,
            void=not paid,
            irregularities=state.codes,
            assumed=round.assumed,
            first_sequence=state.first_sequence,
            last_sequence=state.sequence,
            started_ms=round.started_ms,
            ended_ms=state.now_ms,
        )
    )
    _list_seats(event.round_ended, round.felt, paid + [void_payout(messages.wager(w)) for w in round.voided])
    state.events.append(event)
    state.last_result = event.round_ended

    if felt := round.felt:
        for drawn in felt.burned:
            state.shoe.burn(drawn.card)
        if felt.hole:
            state.shoe.unseen[felt.hole.card] += 1
        for number in felt.boxes.keys() & state.seats.keys():
            state.seats[number].active_ms = state.now_ms
    state.round = None
    state.first_sequence = state.sequence
    for story in (state.codes, state.slips, state.burned, state.strays):
        story.clear()


def _list_seats(result: pb.RoundResult, felt: Felt | None, paid: list[pb.Payout]) -> None:
    if felt:
        result.dealer_hand.CopyFrom(messages.dealer_hand(felt))
    by_seat: dict[int, list[pb.Payout]] = {}
    for payout in paid:
        by_seat.setdefault(payout.wager.seat, []).append(payout)
    for number, own in sorted(by_seat.items()):
        bet = own[0].wager
        hands = messages.hands(felt.boxes[number]) if felt else []
        add_up(
            result.seats.add(seat=number, player=bet.player, currency=bet.currency, hands=hands, payouts=own)
        )
