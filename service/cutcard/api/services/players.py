"""Players' details, which live beside the journal so that they can be erased; their balances and limits."""

import asyncio
from collections.abc import Sequence
from itertools import chain

import structlog

from cutcard import v1 as pb
from cutcard.accounts.store import Player
from cutcard.api.access.admission import MAX_ID_LENGTH, MAX_REFERENCE_LENGTH, check_text
from cutcard.api.access.views import Viewer
from cutcard.api.locating import locate
from cutcard.api.rpc import Call, rpc
from cutcard.api.services.tables import list_tables
from cutcard.currencies import UnknownCurrency
from cutcard.phrases import phrase, verbatim
from cutcard.refusal import Refused, bad_request, unavailable
from cutcard.wallet.cashier import UnknownPlayer, WalletAway, WalletRefused

_MAX_LIMITS = 200
_MAX_ASKED_ABOUT = 1_000
_MAX_REGISTERED = 1_000
_SHARED_ACCOUNT = (
    "another gateway has registered this player's id for the same account at the same wallet."
    " If they are two people, give each its own wallet_user, or each gateway its own operator"
)


@rpc("cutcard.v1.PlayerService/RegisterPlayer", pb.ROLE_GATEWAY)
async def register_player(call: Call, request: pb.RegisterPlayerRequest) -> pb.RegisterPlayerResponse:
    return pb.RegisterPlayerResponse(warning=(await _register(call, [request])).get(request.player, ""))


@rpc("cutcard.v1.PlayerService/RegisterPlayers", pb.ROLE_GATEWAY)
async def register_players(call: Call, request: pb.RegisterPlayersRequest) -> pb.RegisterPlayersResponse:
    if len(request.players) > _MAX_REGISTERED:
        raise Refused(pb.REASON_LIMIT_EXCEEDED, f"one call registers at most {_MAX_REGISTERED:,} players")
    if len({each.player for each in request.players}) < len(request.players):
        raise bad_request("players names a player twice")
    return pb.RegisterPlayersResponse(warnings=await _register(call, request.players))


async def _register(call: Call, requests: Sequence[pb.RegisterPlayerRequest]) -> dict[str, str]:
    """Gives the warnings, by player."""
    by_reference = {_reference(call, request.player): request for request in requests}
    for request in requests:
        check_text("name", request.name, 100)
        check_text("wallet_user", request.wallet_user, 100)
        check_text("wallet_token", request.wallet_token, 2_000)
    known, players = await call.node.registrar.known(by_reference), []
    for reference, request in by_reference.items():
        before = known.get(reference)
        wallet_user = request.wallet_user or (before.wallet_user if before else request.player)
        if before and before.wallet_user != wallet_user:
            await _require_settled(call, request.player, "wallet_user cannot change")
        players.append(Player(reference, request.name, wallet_user, request.wallet_token))
    await call.node.registrar.put(players)
    for reference in by_reference:
        call.node.cashier.forget(reference)
    sharing = await _sharing_an_account(call, players)
    for reference in sharing:
        structlog.get_logger().warning("two gateways' players share a wallet account", player=reference)
    return {by_reference[reference].player: _SHARED_ACCOUNT for reference in sharing}


async def _sharing_an_account(call: Call, players: Sequence[Player]) -> set[str]:
    """One operator's gateways are meant to. Those that no operator names may be two casinos' own."""
    caller, config = call.caller, call.node.config
    if caller.operator or not config.wallet or not caller.prefix:
        return set()
    tokens = await asyncio.to_thread(call.node.accounts.tokens)
    namesakes = {
        f"{gateway}:{player.reference.removeprefix(caller.prefix)}": player
        for gateway in {token.name for token in tokens if token.role == "gateway"} - {caller.name}
        if not config.operators.of_gateway(gateway)
        for player in players
    }
    return {
        namesakes[reference].reference
        for reference, other in (await call.node.registrar.known(namesakes)).items()
        if other.wallet_user == namesakes[reference].wallet_user
    }


@rpc("cutcard.v1.PlayerService/ErasePlayer", pb.ROLE_GATEWAY, pb.ROLE_SUPERVISOR)
async def erase_player(call: Call, request: pb.ErasePlayerRequest) -> pb.ErasePlayerResponse:
    reference = _reference(call, request.player)
    if call.caller.role == pb.ROLE_SUPERVISOR and call.caller.tables:
        raise Refused(
            pb.REASON_FORBIDDEN, "a player belongs to no one table: this needs a token for all tables"
        )
    await _require_settled(call, request.player, "the player cannot be erased")
    erased = await asyncio.to_thread(call.node.accounts.erase_player, reference)
    call.node.cashier.forget(reference)
    return pb.ErasePlayerResponse(erased=erased)


@rpc("cutcard.v1.PlayerService/GetPositions", pb.ROLE_GATEWAY, pb.ROLE_SUPERVISOR)
async def get_positions(call: Call, request: pb.GetPositionsRequest) -> pb.GetPositionsResponse:
    if len(request.players) > _MAX_ASKED_ABOUT:
        raise Refused(
            pb.REASON_LIMIT_EXCEEDED, f"one call gives at most {_MAX_ASKED_ABOUT:,} players' positions"
        )
    references = [_reference(call, player) for player in dict.fromkeys(request.players)]
    runner = await locate(call, request.table)
    if isinstance(runner, str):
        response: pb.GetPositionsResponse = await call.ask_peer(runner, request, get_positions)
        return response
    response = await runner.ask(
        lambda: pb.GetPositionsResponse(
            sequence=runner.published,
            positions=[position for each in references for position in runner.table.positions(each)],
            pending_tips=runner.table.pending_tips(set(references)),
        )
    )
    viewer = Viewer.of(call.caller)
    for position in response.positions:
        position.player = position.player.removeprefix(call.caller.prefix)
    for wager in chain(response.pending_tips, *(position.wagers for position in response.positions)):
        wager.CopyFrom(viewer.seen(wager))
    return response


@rpc("cutcard.v1.PlayerService/GetBalance", pb.ROLE_GATEWAY)
async def get_balance(call: Call, request: pb.GetBalanceRequest) -> pb.GetBalanceResponse:
    reference, currency = _reference(call, request.player), request.currency.upper()
    check_text("currency", currency, 8, required=True)
    config = call.node.config
    operator = config.operators.of_player(reference)
    if not (operator.wallet if operator else config.wallet):
        raise Refused(pb.REASON_NO_WALLET, phrase("no-wallet-no-balance"))
    if operator and operator.currencies and currency not in operator.currencies:
        raise bad_request(f"the operator takes {', '.join(operator.currencies)}, not {currency}")
    try:
        return pb.GetBalanceResponse(
            balance=await call.node.cashier.balance(reference, currency, _game(call, reference, currency)),
            currency=currency,
        )
    except UnknownPlayer:
        raise Refused(
            pb.REASON_NOT_FOUND, "the player is not registered: call RegisterPlayer first"
        ) from None
    except UnknownCurrency as error:
        raise bad_request(str(error)) from None
    except WalletRefused as error:
        raise Refused(pb.REASON_WALLET_REFUSED, phrase("balance-refused", status=str(error))) from None
    except WalletAway as error:
        raise Refused(pb.REASON_UNAVAILABLE, phrase("balance-unknown", status=str(error))) from None


@rpc("cutcard.v1.PlayerService/BlockPlayer", pb.ROLE_GATEWAY)
async def block_player(call: Call, request: pb.BlockPlayerRequest) -> pb.BlockPlayerResponse:
    aliases = _aliases(call, request.player)
    await asyncio.to_thread(call.node.accounts.block, aliases, not request.unblock)
    event = "player unblocked" if request.unblock else "player blocked"
    structlog.get_logger().info(event, player=call.caller.prefix + request.player, by=call.caller.name)
    return pb.BlockPlayerResponse()


@rpc("cutcard.v1.PlayerService/SetPlayerLimits", pb.ROLE_GATEWAY)
async def set_player_limits(call: Call, request: pb.SetPlayerLimitsRequest) -> pb.SetPlayerLimitsResponse:
    aliases = _aliases(call, request.player)
    if len(request.limits) > _MAX_LIMITS:
        raise Refused(pb.REASON_LIMIT_EXCEEDED, f"a player has limits in at most {_MAX_LIMITS} currencies")
    limits = [_checked(call, each) for each in request.limits]
    if len({each.currency for each in limits}) < len(limits):
        raise bad_request("limits names a currency twice")
    await asyncio.to_thread(call.node.accounts.set_limits, aliases, limits)
    return pb.SetPlayerLimitsResponse()


@rpc("cutcard.v1.PlayerService/GetPlayerRestrictions", pb.ROLE_GATEWAY)
async def get_player_restrictions(
    call: Call, request: pb.GetPlayerRestrictionsRequest
) -> pb.GetPlayerRestrictionsResponse:
    found = await asyncio.to_thread(call.node.accounts.restrictions, _aliases(call, request.player))
    limits = {each.SerializeToString(): each for stored in found.values() for each in stored.limits}
    return pb.GetPlayerRestrictionsResponse(
        blocked=any(stored.blocked for stored in found.values()), limits=limits.values()
    )


def _checked(call: Call, given: pb.Limits) -> pb.Limits:
    """A misspelled currency would limit nothing, so it is refused."""
    currency, tables = given.currency.strip().upper(), call.node.config.tables.values()
    if not any(each.currency == currency for table in tables for each in table.settings.limits):
        raise Refused(pb.REASON_WRONG_CURRENCY, f"no table takes the currency {currency[:20]!r}")
    for least, most in ((given.min_bet, given.max_bet), (given.min_side_bet, given.max_side_bet)):
        if not 0 <= least <= (most or least):
            raise bad_request(
                f"the limits in {currency} cannot be negative, or have a most below their least"
            )
    return pb.Limits(
        currency=currency,
        min_bet=given.min_bet,
        max_bet=given.max_bet,
        min_side_bet=given.min_side_bet,
        max_side_bet=given.max_side_bet,
    )


def _aliases(call: Call, player: str) -> list[str]:
    return call.node.config.operators.aliases(_reference(call, player))


def _game(call: Call, reference: str, currency: str) -> str:
    """A wallet is asked for the balance in some game: the first table at which the player could stake it."""
    config = call.node.config
    operator = config.operators.of_player(reference)
    tables = (operator.tables if operator else ()) or tuple(config.tables)
    taking = (
        id for id in tables if any(each.currency == currency for each in config.tables[id].settings.limits)
    )
    return next(taking, tables[0])


def _reference(call: Call, player: str) -> str:
    check_text("player", player, MAX_ID_LENGTH if call.caller.prefix else MAX_REFERENCE_LENGTH, required=True)
    return call.caller.prefix + player


async def _require_settled(call: Call, player: str, what: str) -> None:
    """A win needs the player's details, so they stay until the last one has been paid."""
    if not call.node.config.wallets:
        return
    if call.caller.tables and await _has_other_tables(call):
        raise Refused(
            pb.REASON_FORBIDDEN,
            f"{what} with this token: they may have a stake at a table that it cannot see",
        )
    request, unseen = pb.ListTablesRequest(), ""
    while True:
        page: pb.ListTablesResponse = await list_tables.handler(call, request)
        for state in page.tables:
            unseen = unseen or ("" if state.node else state.table)
            if await _has_stake(call, state, player):
                raise Refused(
                    pb.REASON_PLAYER_IN_PLAY, f"{what} while they have a stake at table {state.table}"
                )
        if not page.next_page_token:
            break
        request = pb.ListTablesRequest(page_token=page.next_page_token)
    if unseen:
        why = f"{what} while table {unseen}, where they may have a stake, is not running"
        raise unavailable(verbatim(why))
    if await asyncio.to_thread(call.node.store.owes, call.caller.prefix + player):
        raise Refused(pb.REASON_PLAYER_IN_PLAY, f"{what} until the wallet has taken all their transfers")


async def _has_stake(call: Call, state: pb.TableState, player: str) -> bool:
    if not (state.crowd.players or any(limits.max_tip for limits in state.settings.limits)):
        return any(wager.player == player for seat in state.seats for wager in seat.wagers)
    found = await get_positions.handler(call, pb.GetPositionsRequest(table=state.table, players=[player]))
    return bool(found.positions or found.pending_tips)


async def _has_other_tables(call: Call) -> bool:
    """Whether another token of the same gateway reaches a table that this one does not."""
    caller = call.caller
    operator = call.node.config.operators.named.get(caller.operator)
    if operator and operator.tables and set(operator.tables) == set(caller.tables):
        return False
    return any(
        not (token.tables and all(map(caller.allows, token.tables)))
        for token in await asyncio.to_thread(call.node.accounts.tokens)
        if token.name == caller.name and token.revoked_ms is None
    )


RPCS = (
    register_player,
    register_players,
    erase_player,
    get_positions,
    get_balance,
    block_player,
    set_player_limits,
    get_player_restrictions,
)
