"""The end of a round: every wager is paid, or every stake goes back."""

from cutcard import v1 as pb
from cutcard.blackjack.rules import payouts, side_bets
from cutcard.table import messages, reads, wagers
from cutcard.table.felt import Felt
from cutcard.table.state import Round, State, Wager


def settle(state: State) -> None:
    round, felt = state.in_play()
    paid = {wager.id: _pay(felt, wager) for wager in round.wagers}
    _finish(state, round, paid)
    for wager in round.wagers:
        wagers.pay(state, round.id, wager, paid[wager.id].amount)


def void(state: State, round: Round) -> None:
    for seat in sorted({wager.seat for wager in round.wagers}):
        round.voided += wagers.refund_seat(state, round, seat, "the round was voided")
    if round.felt and round.felt.held:
        reads.burn_on_felt(state, round.felt, round.felt.held, "ruling")
    _finish(state, round, {})


def mark_void(payout: pb.Payout) -> None:
    """For a payout whose wager is filled in."""
    stake = payout.wager.amount
    payout.outcome, payout.amount = pb.OUTCOME_VOID, stake
    payout.explanation = f"void: {stake} staked, {stake} back"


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


def _finish(state: State, round: Round, paid: dict[str, payouts.Paid]) -> None:
    assert state.shoe
    result = state.last_result = state.emit().round_ended
    result.round, result.shoe, result.dealer = round.id, state.shoe.id, state.dealer
    result.void = not paid
    result.irregularities.extend(state.codes)
    result.assumed.extend(round.assumed)
    result.first_sequence, result.last_sequence = state.first_sequence, state.sequence
    result.started_ms, result.ended_ms = round.started_ms, state.now_ms
    _list_seats(result, round, paid)

    if felt := round.felt:
        messages.fill_dealer_hand(result.dealer_hand, felt)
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


def _list_seats(result: pb.RoundResult, round: Round, paid: dict[str, payouts.Paid]) -> None:
    by_seat: dict[int, list[Wager]] = {}
    for wager in round.wagers + round.voided:
        by_seat.setdefault(wager.seat, []).append(wager)
    for number, own in sorted(by_seat.items()):
        seat = result.seats.add(seat=number, player=own[0].player, currency=own[0].currency)
        if round.felt:
            messages.add_hands(seat, round.felt.boxes[number])
        for wager in own:
            payout = seat.payouts.add()
            messages.fill_wager(payout.wager, wager)
            if pays := paid.get(wager.id):
                payout.outcome, payout.amount = messages.OUTCOMES[pays.outcome], pays.amount
                payout.explanation = f"{pays.why}: {wager.amount} staked, {pays.amount} back"
            else:
                mark_void(payout)
        add_up(seat)
