"""The dealer's look at the hole card."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import PEEK
from cutcard.phrases import phrase
from cutcard.table.procedure.irregularities import WRONGFUL_PEEK
from cutcard.table.rounds.round import Round
from cutcard.table.state import State


def check(state: State, round: Round) -> None:
    if round.due is PEEK:
        peek(state, assumed=False)
    # A dealer who reports an act that the table has just assumed has done nothing wrong.
    elif "peek" not in round.assumed:
        state.procedure.report(WRONGFUL_PEEK, phrase("leave-hole-card"))


def peek(state: State, *, assumed: bool) -> None:
    round, felt = state.rounds.in_play()
    if assumed:
        round.assume("peek")
    state.out.add(pb.Event(peeked=pb.Peeked(blackjack=felt.peek(), assumed=assumed)))
