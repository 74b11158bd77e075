"""A player tips the dealer, at any time."""

from cutcard import v1 as pb
from cutcard.currencies import journaled_places
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.table.bounds import require_name
from cutcard.table.players import seating
from cutcard.table.stakes.limits import limits_for, require_tip
from cutcard.table.state import State

# A snapshot holds them all.
_MOST_PENDING = 20_000


def tip(state: State, request: pb.TipRequest) -> None:
    session, tips = state.session, state.rounds.tips
    require_name(request.player, "player")
    bettor = seating.require_bettor(state, request.player)
    limits = limits_for(session.settings.current, request.currency, bettor)
    require_tip(request.amount, limits)
    if not session.dealer:
        raise Refused(pb.REASON_NOT_DUE, phrase("no-dealer"))
    if len(tips.pending) >= _MOST_PENDING:
        raise Refused(pb.REASON_NOT_DUE, phrase("too-many-tips", most=_MOST_PENDING))
    wager = pb.Wager(
        id=session.new_id(f"t{tips.next_number()}"),
        player=request.player,
        kind=pb.WAGER_KIND_TIP,
        currency=limits.currency,
        decimal_places=journaled_places(limits),
        amount=request.amount,
        state=pb.WAGER_STATE_PENDING,
        by_wallet=session.settings.current.wallet,
        operator=bettor.operator,
        session=bettor.session,
    )
    tips.give(pb.Tip(wager=wager, dealer=session.dealer))
