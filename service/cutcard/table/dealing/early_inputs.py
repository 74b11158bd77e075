"""Inputs that would be irregular now, but may only have overtaken the input that makes them right."""

from cutcard import v1 as pb
from cutcard.blackjack.round.phases import END, PEEK, REVEAL, Phase
from cutcard.blackjack.rules.choices import dealer_peeks
from cutcard.table.state import State

# A card is due, or nothing that is on its way could make one due.
_JUDGED_AT_ONCE = (Phase.CARD, Phase.BURN, Phase.END, Phase.NOTHING)


def is_early(state: State, input: pb.Input) -> bool:
    if state.halt.cause is not None:
        return False
    if input.read.kind == pb.READ_KIND_CARD:
        return state.rounds.due.phase not in _JUDGED_AT_ONCE
    request, felt = input.command.act, state.rounds.felt
    if felt is None or request.round != state.rounds.id:
        return False
    due = state.rounds.due
    match request.act:
        case pb.ACT_PEEK if felt.dealt:
            return felt.peek_due and due is not PEEK
        case pb.ACT_PEEK:
            return dealer_peeks(felt.rules, felt.dealer[0] if felt.dealer else "As")
        case pb.ACT_REVEAL if felt.dealt:
            return felt.hole is not None and due is not REVEAL
        case pb.ACT_REVEAL:
            return felt.rules.hole_card != "none"
        case pb.ACT_END:
            return due is not END
    return False
