"""Inputs that would be slips now, but may only have overtaken the input that makes them right."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import dealer_peeks
from cutcard.table import needs
from cutcard.table.felt import END, PEEK, REVEAL
from cutcard.table.state import State

# A card is due, or nothing that is on its way could make one due.
_JUDGED_AT_ONCE = (pb.DUE_KIND_CARD, pb.DUE_KIND_BURN, pb.DUE_KIND_END, pb.DUE_KIND_NOTHING)


def is_early(state: State, input: pb.Input) -> bool:
    if state.halt is not None:
        return False
    if input.read.kind == pb.READ_KIND_CARD:
        return needs.need(state).kind not in _JUDGED_AT_ONCE
    request, felt = input.command.act, state.felt
    if felt is None or request.round != state.round_id:
        return False
    need = needs.need(state)
    match request.act:
        case pb.ACT_PEEK if felt.dealt:
            return felt.peek_due and need is not PEEK
        case pb.ACT_PEEK:
            return dealer_peeks(felt.rules, felt.dealer[0] if felt.dealer else "As")
        case pb.ACT_REVEAL if felt.dealt:
            return felt.hole is not None and need is not REVEAL
        case pb.ACT_REVEAL:
            return felt.rules.hole_card != "none"
        case pb.ACT_END:
            return need is not END
    return False
