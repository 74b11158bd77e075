"""Hands each act of the dealer to its check."""

from cutcard import v1 as pb
from cutcard.phrases import listed, phrase
from cutcard.refusal import Refused
from cutcard.table.dealing import between_rounds, ending, peek, reveal
from cutcard.table.players import betting, offers
from cutcard.table.state import State

_IN_A_ROUND = {
    pb.ACT_PEEK: peek.check,
    pb.ACT_REVEAL: reveal.check,
    pb.ACT_END: ending.check,
    pb.ACT_CLOSE_BETTING: betting.close,
    pb.ACT_CLOSE_OFFERS: offers.close,
}


def act(state: State, request: pb.ActRequest) -> None:
    engine = state.session.settings.engine
    if request.act == pb.ACT_CUT_CARD:
        if state.session.shoe is None:
            raise state.rounds.not_due(phrase("no-shoe"))
        if state.session.shoe.continuous:
            raise state.rounds.not_due(phrase("no-cut-card"))
        state.session.shoe.reach_cut_card("dealer", can_be_kept=engine.takes_entries_back)
        return
    if request.act == pb.ACT_KEEP_SHOE and engine.takes_entries_back:
        between_rounds.keep_shoe(state)
        return
    if request.act == pb.ACT_DONE and engine.gives_orders:
        state.procedure.orders.confirm(request.order, halted=state.halt.cause is not None)
        return
    state.halt.require_running()
    if request.act == pb.ACT_CALL_SUPERVISOR:
        state.halt.begin("dealer_call", phrase("halt-dealer-call"))
    elif request.act in _IN_A_ROUND:
        _IN_A_ROUND[request.act](state, state.rounds.require(request.round))
    elif request.act in (pb.ACT_KEEP_SHOE, pb.ACT_DONE):
        raise Refused(pb.REASON_BAD_REQUEST, phrase("engine-lacks-act"))
    else:
        valid = listed(*pb.Act.keys()[1:])
        raise Refused(pb.REASON_BAD_REQUEST, phrase("must-be-one-of", field="act", valid=valid))
