"""The end of a round."""

from cutcard.blackjack.round.phases import DEALER_CARD, END
from cutcard.blackjack.rules.hands import total
from cutcard.phrases import phrase
from cutcard.table.procedure.irregularities import EARLY_END, UNDERDRAW
from cutcard.table.rounds.round import Round
from cutcard.table.state import State


def check(state: State, round: Round) -> None:
    due, felt = round.due, round.felt
    if due is END:
        state.procedure.orders.carried_out()
        end(state)
    elif felt and felt.turns_over and due is DEALER_CARD:
        state.procedure.report(UNDERDRAW, phrase("dealer-must-draw", total=total(felt.dealer).phrase))
    else:
        state.procedure.report(EARLY_END, phrase("round-not-over"))


def end(state: State) -> None:
    ended, settlement = state.rounds.decide(state.procedure.codes)
    state.procedure.end_round()

    def finish() -> None:
        state.rounds.end(ended, settlement)
        if settlement.has_chips:
            state.procedure.orders.settle(ended.round_ended)

    state.out.then(finish)
