"""The RPC that gives a table's rules to its players."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from cutcard import v1 as pb
from cutcard.api.locating import locate
from cutcard.api.rpc import PEOPLE, Call, rpc
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.processes import process_pool
from cutcard.table import rules_from_proto, side_bets_taken
from cutcard.wording import fill
from cutcard.wording.published import published

# One at a time, so that a crowd that asks at once starts one process.
_PUBLISHING = ThreadPoolExecutor(1, "rules")


@rpc("cutcard.v1.TableService/GetRules", *PEOPLE)
async def get_rules(call: Call, request: pb.GetRulesRequest) -> pb.GetRulesResponse:
    place = await locate(call, request.table)
    if isinstance(place, str):
        response: pb.GetRulesResponse = await call.ask_peer(place, request)
        return response
    state = await place.ask(place.state)
    game = rules_from_proto(state.settings.rules), side_bets_taken(state.settings)
    made = await asyncio.wrap_future(_PUBLISHING.submit(_published_apart, *game))
    response = fill(pb.GetRulesResponse.FromString(made))
    response.table, response.sequence = state.table, state.sequence
    return response


@lru_cache(maxsize=256)
def _published_apart(rules: Rules, side_bets: tuple[SideBet, ...]) -> bytes:
    """In a process of its own: in a thread, the maths would take the GIL from the tables."""
    with process_pool(1) as pool:
        return pool.submit(_serialized, rules, side_bets).result()


def _serialized(rules: Rules, side_bets: tuple[SideBet, ...]) -> bytes:
    return published(rules, side_bets).SerializeToString()


RPCS = (get_rules,)
