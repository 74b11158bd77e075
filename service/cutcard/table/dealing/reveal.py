"""The turning of the hole card."""

import math

from cutcard.blackjack.round.phases import REVEAL
from cutcard.phrases import phrase
from cutcard.table import messages
from cutcard.table.players import offers, wallet_answers
from cutcard.table.procedure.irregularities import EARLY_REVEAL, WRONGFUL_REVEAL
from cutcard.table.rounds.round import Round
from cutcard.table.state import State


def check(state: State, round: Round) -> None:
    felt = round.felt
    if felt is None or felt.hole is None:
        if "reveal" not in round.assumed:
            state.procedure.report(WRONGFUL_REVEAL, phrase("no-card-face-down"))
        return
    if felt.due is not REVEAL:
        state.procedure.report(EARLY_REVEAL)
        # Neither insurance nor a stake of the crowd can start to count once its outcome is on show.
        wallet_answers.give_up(state, round, crowd_only=not felt.offers)
        state.out.work_off(math.inf)
        offers.decline_the_rest(state)
    reveal(state, assumed=False)


def reveal(state: State, *, assumed: bool) -> None:
    round, felt = state.rounds.in_play()
    if assumed:
        round.assume("reveal")
    felt.turn_hole_card()
    if state.out.watched:
        revealed = state.out.emit().revealed
        revealed.card, revealed.assumed = felt.dealer[1], assumed
        messages.fill_dealer_hand(revealed.after, felt)
