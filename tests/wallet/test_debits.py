import asyncio
import socket
import uuid

import pytest
from aiohttp import web

from cutcard.wallet import debits, outbox
from cutcard.wallet.cashier import UnknownPlayer, WalletAway, WalletRefused
from cutcard.wallet.protocols.calls import Operation
from tests.wallet.desk import answer, debit, is_for, open_desk, rollback, until, win

TAKEN = (True, "RS_OK", False)


async def test_the_request_is_as_the_protocol_says(desk):
    assert await desk.stake(debit("bj1-0a1b2c3d-7-w1", 1250, round="bj1-0a1b2c3d-7")) == TAKEN
    [sent] = desk.wallet.seen
    assert uuid.UUID(sent.pop("request_uuid")).version == 4
    assert sent == {
        "supplier_user": "user-ann",
        "token": "secret-token",
        # Operators have this stored, so it may never come out otherwise.
        "transaction_uuid": "2c28589e-f611-50bc-8a72-3ab348c7231b",
        "game_code": "bj1",
        "round": "bj1-0a1b2c3d-7",
        "round_closed": False,
        "currency": "EUR",
        "amount": 1_250_000,
    }
    assert await desk.cents() == 8750


async def test_each_currency_is_converted_by_its_own_digits(tmp_path):
    async with open_desk(tmp_path, minor_digits={"HUF": 0, "MBTC": 5}) as desk:
        for currency in ("JPY", "KWD", "HUF", "MBTC"):
            await desk.stake(debit(currency, 7, currency=currency))
        assert [each["amount"] for each in desk.wallet.seen] == [700_000, 700, 700_000, 7]
        assert await desk.stake(debit("w", currency="DOGE")) == (False, "UNKNOWN_CURRENCY", True)


@pytest.mark.parametrize(
    ("status", "nothing_taken"),
    [
        ("NOT_ENOUGH_MONEY", True),
        ("LIMIT_REACHED", True),
        ("USER_DISABLED", True),
        ("DUPLICATE_TRANSACTION", False),
        ("UNKNOWN", False),
    ],
)
async def test_only_three_refusals_need_no_rollback(desk, status, nothing_taken):
    async def refuse(call, fields, request):
        return answer(fields, f"RS_ERROR_{status}")

    desk.wallet.hook = refuse
    assert await desk.stake(debit("w1")) == (False, f"RS_ERROR_{status}", nothing_taken)


BAD_REPLIES = {
    "another request's": lambda fields: answer(fields, request_uuid=str(uuid.uuid4())),
    "a refusal of another": lambda fields: answer(fields, "RS_ERROR_NOT_ENOUGH_MONEY", request_uuid=None),
    "unknown status": lambda fields: answer(fields, "secret-token"),
    "status in a list": lambda fields: answer(fields, ["RS_OK"]),
    "float": lambda fields: answer(fields, balance=1.5),
    "bool": lambda fields: answer(fields, balance=True),
    "vast": lambda fields: answer(fields, balance=2**63),
    "currency": lambda fields: answer(fields, currency="USD"),
    "no user": lambda fields: answer(fields, user=None),
    "too long": lambda fields: answer(fields, padding="x" * 70_000),
    "html": lambda fields: web.Response(text="<html>"),
    "list": lambda fields: web.json_response([]),
    "deep": lambda fields: web.Response(text="[" * 60_000),
    "bytes": lambda fields: web.Response(body=b"\xff\xfe\xfd"),
}


async def test_a_reply_that_is_not_well_formed_is_no_answer(desk):
    async def garble(call, fields, request):
        return BAD_REPLIES[fields["round"]](fields)

    desk.wallet.hook = garble
    for name in BAD_REPLIES:
        assert await desk.stake(debit(name, round=name)) == (False, "BAD_REPLY", False), name


async def test_a_redirect_is_not_followed(desk):
    async def redirect(call, fields, request):
        return web.Response(status=307, headers={"Location": f"{desk.wallet.url}/transaction/bet"})

    desk.wallet.hook = redirect
    assert await desk.stake(debit("w1")) == (False, "HTTP_ERROR", False)
    assert len(desk.wallet.seen) == 1


async def test_a_wallet_that_is_down_fails_the_stake(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        async with open_desk(tmp_path, f"http://127.0.0.1:{deaf.getsockname()[1]}") as desk:
            assert await desk.stake(debit("w1")) == (False, "UNREACHABLE", False)
            with pytest.raises(WalletAway, match="UNREACHABLE"):
                await desk.cashier.balance("ann", "EUR", "bj1")


async def test_a_reply_that_never_ends_times_out(tmp_path):
    async def trickle(call, fields, request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(b"{")
        await asyncio.Event().wait()

    async with open_desk(tmp_path, timeout_ms=200) as desk:
        desk.wallet.hook = trickle
        assert await desk.stake(debit("w1")) == (False, "TIMEOUT", False)
        assert desk.metric("wallet_requests_total", call="bet", result="timeout") == 1


@pytest.mark.parametrize(
    ("amount", "outcome"), [(1000, TAKEN), (20_000, (False, "RS_ERROR_NOT_ENOUGH_MONEY", False))]
)
async def test_a_dropped_connection_gets_one_more_try(desk, amount, outcome):
    async def drop_once(call, fields, request):
        desk.wallet.hook = None
        request.transport.abort()

    desk.wallet.hook = drop_once
    assert await desk.stake(debit("w1", amount)) == outcome
    assert await desk.cents() == 10_000 - amount * outcome[0]


async def test_a_debit_sent_again_after_a_restart_is_taken_once(desk):
    await desk.stake(bet := debit("w1"))
    desk.reports.clear()
    desk.register("ann", "a-newer-token")
    desk.cashier.adopt("bj1", [], [bet])
    assert await desk.answered(bet) == TAKEN
    assert await desk.cents() == 9000


@pytest.mark.parametrize("bet", [debit("w1", 20_000), debit("w1", player="nobody")])
async def test_after_a_restart_no_refusal_proves_that_nothing_was_taken(desk, bet):
    assert (await desk.stake(bet))[2]
    desk.reports.clear()
    desk.cashier.adopt("bj1", [], [bet])
    debited, _, nothing_taken = await desk.answered(bet)
    assert not debited and not nothing_taken


async def test_a_refusal_that_missed_the_journal_does_not_cancel_a_later_rollback(desk):
    desk.accounts.erase_player("ann")
    bet = debit("w1")
    assert await desk.stake(bet) == (False, "UNKNOWN_PLAYER", True)
    desk.reports.clear()
    desk.register("ann")
    desk.cashier.adopt("bj1", [], [bet])
    assert await desk.answered(bet) == TAKEN
    desk.take(rollback(bet))
    await desk.settle()
    assert await desk.cents() == 10_000


async def test_a_rollback_waits_for_its_own_debit(desk):
    free = asyncio.Event()

    async def hold(call, fields, request):
        if is_for(fields, bet):
            await free.wait()

    desk.wallet.hook = hold
    desk.take(bet := debit("w1"))
    await until(lambda: desk.wallet.seen)
    desk.take(rollback(bet))
    await desk.stake(debit("other", player="bob"))
    assert not desk.wallet.attempts(rollback(bet))
    free.set()
    await desk.settle()
    assert (desk.delivered, await desk.cents()) == (["w1-back"], 10_000)


async def test_a_debit_that_lands_after_its_rollback_takes_nothing(tmp_path):
    handled = asyncio.Event()

    async def overtaken(call, fields, request):
        if call is Operation.BET:
            await until(lambda: desk.delivered)
            desk.wallet.hook = None
            await desk.wallet._handle("transaction/bet", request)
            handled.set()

    async with open_desk(tmp_path, timeout_ms=500) as desk:
        desk.wallet.hook = overtaken
        bet = debit("w1")
        assert await desk.stake(bet) == (False, "TIMEOUT", False)
        desk.take(rollback(bet))
        await handled.wait()
        assert await desk.cents() == 10_000


async def test_a_debit_undone_before_it_left_is_never_sent(desk, monkeypatch):
    monkeypatch.setattr(debits, "GIVE_WAY_S", 60)
    first, second = debit("w1"), debit("w2")
    desk.take(first, second, rollback(second))
    await desk.settle()
    assert await desk.answered(second) == (False, "WITHDRAWN", True)
    assert (desk.wallet.attempts(second), await desk.cents()) == ([], 9000)


async def test_a_stake_that_surely_took_nothing_leaves_no_rollback_to_be_parked(desk):
    side_bet = debit("w1", player="nobody")
    assert await desk.stake(side_bet) == (False, "UNKNOWN_PLAYER", True)
    desk.take(rollback(side_bet))
    await desk.settle()
    assert (desk.delivered, desk.wallet.seen) == (["w1-back"], [])


async def test_a_stake_can_be_paid_with_money_that_is_on_its_way_back(desk, monkeypatch):
    monkeypatch.setattr(debits, "GIVE_WAY_S", 60)

    async def slow_credits(call, fields, request):
        await asyncio.sleep(0 if call is Operation.BET else 0.05)

    desk.wallet.hook = slow_credits
    await desk.stake(first := debit("w1", 10_000))
    desk.take(rollback(first), changed := debit("w2", 10_000))
    assert await desk.answered(changed) == TAKEN
    desk.take(
        win(changed, 20_000), next_round := debit("w3", 20_000, round="r2"), side := debit("w4", round="r2")
    )
    assert await desk.answered(next_round) == TAKEN
    assert await desk.answered(side) == (False, "RS_ERROR_NOT_ENOUGH_MONEY", True)


async def test_a_stuck_player_holds_few_connections_and_delays_nobody(desk, monkeypatch):
    monkeypatch.setattr(debits, "GIVE_WAY_S", 0)

    async def stick(call, fields, request):
        if fields["supplier_user"] == "user-ann":
            await asyncio.Event().wait()

    desk.wallet.hook = stick
    desk.take(*(debit(f"w{n}") for n in range(debits.MAX_AT_ONCE + 1)))
    await until(lambda: len(desk.wallet.seen) >= debits.MAX_AT_ONCE_FOR_A_PLAYER)
    assert await desk.stake(debit("other", player="bob")) == TAKEN
    assert len(desk.wallet.seen) == debits.MAX_AT_ONCE_FOR_A_PLAYER + 1


async def test_a_debit_that_finds_no_connection_in_time_is_not_sent(tmp_path, monkeypatch):
    monkeypatch.setattr(debits, "MAX_AT_ONCE", 0)
    async with open_desk(tmp_path, timeout_ms=50) as desk:
        assert await desk.stake(debit("w1")) == (False, "BUSY", True)
        assert not desk.wallet.seen


async def test_a_full_outbox_refuses_new_stakes(desk, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_DEPTH_FOR_A_PLAYER", 1)
    monkeypatch.setattr(outbox, "MAX_DEPTH", 2)
    desk.take(win(debit("unknown1"), 1))
    assert await desk.stake(debit("w1")) == (False, "OUTBOX_FULL", True)
    assert await desk.stake(debit("w2", player="bob")) == TAKEN
    desk.take(win(debit("unknown2"), 1))
    assert await desk.stake(debit("w3", player="bob")) == (False, "OUTBOX_FULL", True)


async def test_a_balance_is_rounded_down_and_its_failures_are_told_apart(desk):
    async def odd(call, fields, request):
        return answer(fields, balance=1_234_999)

    with pytest.raises(UnknownPlayer):
        await desk.cashier.balance("nobody", "EUR", "bj1")
    desk.register("bob", "expired-1")
    with pytest.raises(WalletRefused, match="TOKEN_EXPIRED"):
        await desk.cashier.balance("bob", "EUR", "bj1")
    desk.wallet.hook = odd
    assert [await desk.cashier.balance("ann", currency, "bj1") for currency in ("EUR", "JPY")] == [1234, 12]


async def test_a_wallet_that_hangs_for_everyone_is_not_waited_for_until_it_answers_again(
    tmp_path, monkeypatch
):
    async def hang(call, fields, request):
        await asyncio.Event().wait()

    monkeypatch.setattr(debits, "ASK_A_DOWN_WALLET_EVERY_S", 3600)
    async with open_desk(tmp_path, timeout_ms=300) as desk:
        desk.register("cy")
        desk.wallet.hook = hang
        for name, player in enumerate(("ann", "ann", "bob", "cy")):
            assert await desk.stake(debit(f"w{name}", player=player)) == (False, "TIMEOUT", False)
        assert await desk.stake(debit("w5")) == (False, "WALLET_DOWN", True)
        desk.wallet.hook = None
        desk.take(rollback(debit("w0")))
        await desk.settle()
        assert (await desk.stake(debit("w6")))[1] != "WALLET_DOWN"
