"""Finds the table that a call names: in this process, or at another node."""

import asyncio

from cutcard import v1 as pb
from cutcard.api.rpc import Call
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.runner.runner import Runner

# Long enough for a table that is being handed over.
_LOCATE_TRIES, _LOCATE_PAUSE_S = 30, 0.05


def check_table(call: Call, table: str) -> None:
    if not table:
        raise Refused(pb.REASON_BAD_REQUEST, "table is missing")
    call.caller.require(table)
    if not call.node.knows(table):
        raise Refused(pb.REASON_UNKNOWN_TABLE, phrase("no-such-table", table=repr(table[:40])))


def find(call: Call, table: str) -> Runner | str | None:
    """The table's runner if it is here, else the address of its node, if it has one."""
    return call.node.runner(table) or (None if call.forwarded else call.node.owner_address(table))


def not_running(table: str) -> Refused:
    return unavailable(phrase("table-not-running", table=table))


async def locate(call: Call, table: str) -> Runner | str:
    check_table(call, table)
    for _ in range(_LOCATE_TRIES):
        if found := find(call, table):
            return found
        if damage := call.node.hosted.damage.get(table):
            raise Refused(pb.REASON_UNAVAILABLE, phrase("table-is-damaged", table=table, damage=damage))
        if call.forwarded and table not in call.node.hosted.hosts:
            break
        await asyncio.sleep(_LOCATE_PAUSE_S)
    raise not_running(table)
