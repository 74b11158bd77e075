"""What a table does by itself after an input, until it needs something from outside."""

from cutcard import v1 as pb
from cutcard.table import acts, betting, between, offers, reads
from cutcard.table import irregularities as slips
from cutcard.table.felt import END, OFFERS, PEEK, REVEAL, Felt
from cutcard.table.state import Round, State


def proceed(state: State) -> None:
    round = state.round
    if round is None or not (round.felt or round.wagers):
        between.proceed(state)
    elif state.halt is None:
        if round.felt is None:
            betting.proceed(state, round)
        while round.felt and not round.pending and _step(state, round, round.felt):
            pass


def _step(state: State, round: Round, felt: Felt) -> bool:
    """True if it did something, and there may be more to do."""
    need = felt.need
    if need.kind == pb.DUE_KIND_CARD:
        if felt.held:
            owner = f"seat {need.seat}" if need.seat else "the dealer"
            reads.deal(state, felt.held)
            _tell_dealer(state, f"Give the held card to {owner}.")
            return True
        if state.shoe and not state.shoe.left:
            slips.report(state, slips.SHOE_EMPTY)
        return False
    if need is OFFERS and round.offers_closed:
        offers.decline_the_rest(state)
    elif need is PEEK and state.settings.assume_peek:
        acts.peek(state, assumed=True)
    elif need is REVEAL and state.settings.assume_reveal:
        acts.reveal(state, assumed=True)
    elif need is END and felt.held:
        reads.burn_on_felt(state, felt, felt.held, "not_needed")
        _tell_dealer(state, "Burn the held card: it is not needed.")
    else:
        return False
    return True


def _tell_dealer(state: State, text: str) -> None:
    state.notice, state.notice_sequence = text, state.sequence
