"""Hands each act of the dealer to its check."""

from cutcard import v1 as pb
from cutcard.phrases import listed, phrase
from cutcard.refusal import Refused
from cutcard.table.dealing import ending, peek, reveal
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
    if request.act == pb.ACT_CUT_CARD:
        if state.session.shoe is None:
            raise state.rounds.not_due(phrase("no-shoe"))
        if state.session.shoe.continuous:
            raise state.rounds.not_due(phrase("no-cut-card"))
        state.session.reach_cut_card("dealer")
        return
    state.halt.require_running()
    if request.act == pb.ACT_CALL_SUPERVISOR:
        state.halt.begin("dealer_call", phrase("halt-dealer-call"))
    elif request.act in _IN_A_ROUND:
        _IN_A_ROUND[request.act](state, state.rounds.require(request.round))
    else:
        valid = listed(*pb.Act.keys()[1:])
        raise Refused(pb.REASON_BAD_REQUEST, phrase("must-be-one-of", field="act", valid=valid))
