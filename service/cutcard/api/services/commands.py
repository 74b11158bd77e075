"""The RPCs that each carry one command to a table."""

import asyncio
from typing import Any

from cutcard import v1 as pb
from cutcard.api import removed_tables
from cutcard.api.access.admission import admit
from cutcard.api.access.views import Viewer
from cutcard.api.locating import locate
from cutcard.api.rpc import Call, Rpc, rpc
from cutcard.refusal import Refused
from cutcard.runtime.runner.committed import Committed

_GATEWAY = (pb.ROLE_GATEWAY,)
_GATEWAY_OR_DEALER = (pb.ROLE_GATEWAY, pb.ROLE_DEALER)
_DEALER = (pb.ROLE_DEALER,)
_DEALER_OR_SUPERVISOR = (pb.ROLE_DEALER, pb.ROLE_SUPERVISOR)

# Each field of `Command`, with its RPC and the roles that may send it.
_RULES = {
    "take_seat": ("PlayerService/TakeSeat", _GATEWAY),
    "leave_seat": ("PlayerService/LeaveSeat", _GATEWAY),
    "place_bet": ("PlayerService/PlaceBet", _GATEWAY_OR_DEALER),
    "cancel_bet": ("PlayerService/CancelBet", _GATEWAY_OR_DEALER),
    "ready": ("PlayerService/Ready", _GATEWAY),
    "answer_offer": ("PlayerService/AnswerOffer", _GATEWAY_OR_DEALER),
    "decide": ("PlayerService/Decide", _GATEWAY_OR_DEALER),
    "decide_ahead": ("PlayerService/DecideAhead", _GATEWAY),
    "tip": ("PlayerService/Tip", _GATEWAY),
    "act": ("DealerService/Act", _DEALER),
    "change_shoe": ("DealerService/ChangeShoe", _DEALER),
    "sign_in": ("DealerService/SignIn", _DEALER),
    "sign_out": ("DealerService/SignOut", _DEALER_OR_SUPERVISOR),
    "rule": ("PitService/Rule", (pb.ROLE_SUPERVISOR,)),
}


def refusal_of(outcome: Committed | Refused) -> Refused | None:
    if isinstance(outcome, Refused):
        return outcome
    refusal = outcome.refusal
    return None if refusal is None else Refused.of(refusal)


def _carrier(kind: str, method: str, roles: tuple[pb.Role.ValueType, ...]) -> Rpc:
    @rpc(f"cutcard.v1.{method}", *roles)
    async def carry(call: Call, request: Any) -> Any:
        command = admit(call.caller, pb.Command(**{kind: request}))
        if kind == "rule":
            await removed_tables.take_up_for(call, command.rule)
        place = await locate(call, request.table)
        if isinstance(place, str):
            return await call.ask_peer(place, request)
        bettor = await call.node.bettors.of(command)
        answer: asyncio.Future[Committed | Refused] = asyncio.get_running_loop().create_future()
        # If the caller goes away, only this wait is cancelled: the table still takes the command.
        place.command(
            call.caller.name,
            command,
            lambda got: None if answer.done() else answer.set_result(got),
            bettor=bettor,
        )
        outcome = await answer
        if refusal := refusal_of(outcome):
            raise refusal
        assert isinstance(outcome, Committed)
        return call.rpc.response_type(update=Viewer.of(call.caller).update(outcome))

    return carry


BY_KIND = {kind: _carrier(kind, *rule) for kind, rule in _RULES.items()}
RPCS = tuple(BY_KIND.values())
