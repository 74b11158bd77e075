"""A table that has left the config file still has its rounds, and they can still be amended."""

import asyncio

from cutcard import v1 as pb
from cutcard.api import lookups
from cutcard.api.rpc import Call
from cutcard.journal.store import Damaged, Store
from cutcard.runtime.runner.committed import RefusedForDamage
from cutcard.runtime.runner.past_rounds import look_up, needs_lookup
from cutcard.runtime.runner.recovery import replay_tail
from cutcard.table import Table

_ON_SETTLED_ROUNDS = ("void_settled", "adjust", "adjust_hand", "approve", "reject", "withdraw")


async def as_journaled(call: Call, table: str) -> Table | None:
    """The table as the journal leaves it, to look at. None unless it has been removed."""
    if not table or call.node.knows(table):
        return None
    call.caller.require(lookups.text("table", table))
    return await asyncio.to_thread(_replayed, call.node.store, table)


async def preview(call: Call, command: pb.Command) -> pb.RulingEffect | pb.Refusal | None:
    """None unless the ruling is on a settled round of a removed table."""
    if (table := await _amended(call, command.rule)) is None:
        return None
    given = pb.Input(caller=call.caller.name, command=command)
    if needs_lookup(given):
        await asyncio.to_thread(look_up, call.node.store, call.node.accounts, command.rule.table, given)
    return table.preview(given)


async def take_up_for(call: Call, request: pb.RuleRequest) -> None:
    """If the ruling is on a settled round of a removed table, this node runs the table to take it."""
    if await _amended(call, request):
        call.node.hosted.take_up(request.table)


async def _amended(call: Call, request: pb.RuleRequest) -> Table | None:
    amends = request.ruling.WhichOneof("kind") in _ON_SETTLED_ROUNDS
    return await as_journaled(call, request.table) if amends else None


def _replayed(store: Store, table: str) -> Table | None:
    try:
        return replay_tail(store, table, head)[0] if (head := store.head(table)) else None
    except Damaged as damage:
        raise RefusedForDamage(damage) from None
