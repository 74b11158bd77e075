"""The dealer's acts, each judged against what is due."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.hands import total
from cutcard.table import betting, debits, messages, needs, offers, reads, settlement
from cutcard.table import irregularities as slips
from cutcard.table.felt import DEALER_CARD, END, PEEK, REVEAL
from cutcard.table.refusal import Refusal
from cutcard.table.state import Round, State


def act(state: State, request: pb.ActRequest) -> None:
    if request.act == pb.ACT_CUT_CARD:
        if state.shoe is None:
            raise needs.not_due(state, "no shoe is in use")
        reads.cut_card(state, "dealer")
        return
    needs.require_running(state)
    if request.act == pb.ACT_CALL_SUPERVISOR:
        slips.halt(state, "dealer_call", "The dealer called the supervisor.")
    elif request.act in _IN_A_ROUND:
        _IN_A_ROUND[request.act](state, needs.require_round(state, request.round))
    else:
        raise Refusal(pb.REASON_BAD_REQUEST, f"act must be one of {', '.join(pb.Act.keys()[1:])}")


def peek(state: State, *, assumed: bool) -> None:
    round, felt = state.in_play()
    if assumed:
        round.assumed.append("peek")
    state.events.append(pb.Event(peeked=pb.Peeked(blackjack=felt.peek(), assumed=assumed)))


def reveal(state: State, *, assumed: bool) -> None:
    round, felt = state.in_play()
    if assumed:
        round.assumed.append("reveal")
    felt.turn_hole_card()
    revealed = state.emit().revealed
    revealed.card, revealed.assumed = felt.dealer[1], assumed
    messages.fill_dealer_hand(revealed.after, felt)


def _judge_peek(state: State, round: Round) -> None:
    if needs.need(state) is PEEK:
        peek(state, assumed=False)
    # A dealer who reports an act that the table has just assumed has made no slip.
    elif "peek" not in round.assumed:
        slips.report(state, slips.WRONGFUL_PEEK, "Leave the hole card alone: no peek is due.")


def _judge_reveal(state: State, round: Round) -> None:
    felt = round.felt
    if felt is None or felt.hole is None:
        if "reveal" not in round.assumed:
            slips.report(state, slips.WRONGFUL_REVEAL, "No card is face down.")
        return
    if felt.need is not REVEAL:
        slips.report(state, slips.EARLY_REVEAL)
        if felt.offers:
            # Insurance cannot start to count once its outcome is on show.
            debits.give_up(state, round)
            offers.decline_the_rest(state)
    reveal(state, assumed=False)


def _judge_end(state: State, round: Round) -> None:
    need, felt = needs.need(state), round.felt
    if need is END:
        settlement.settle(state)
    elif felt and felt.turns_over and need is DEALER_CARD:
        slips.report(
            state, slips.UNDERDRAW, f"The round is not over: the dealer draws on {total(felt.dealer)}."
        )
    else:
        slips.report(state, slips.EARLY_END, "The round is not over.")


_IN_A_ROUND = {
    pb.ACT_PEEK: _judge_peek,
    pb.ACT_REVEAL: _judge_reveal,
    pb.ACT_END: _judge_end,
    pb.ACT_CLOSE_BETTING: betting.close,
    pb.ACT_CLOSE_OFFERS: offers.close,
}
