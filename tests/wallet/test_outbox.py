import asyncio
import random
import shutil
import subprocess

import pytest
from aiohttp import web
from prometheus_client import generate_latest
from structlog.testing import capture_logs

from cutcard.clock import now_ms
from cutcard.journal.store import OutboxItem
from cutcard.wallet import outbox
from cutcard.wallet.protocols.calls import Operation
from cutcard.wallet.reference.server import Faults
from tests.wallet.desk import answer, debit, is_for, rollback, until, win

BET = debit("w1")
WIN = win(BET, 2000)


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(outbox, "FIRST_BACKOFF_S", 0.002)
    monkeypatch.setattr(outbox, "MAX_BACKOFF_S", 0.02)
    monkeypatch.setattr(outbox, "RETRY_REST_S", 0.001)


def refusing(transfer, status):
    async def hook(call, fields, request):
        return answer(fields, f"RS_ERROR_{status}") if is_for(fields, transfer) else None

    return hook


def stored(transfer, parked="", age_ms=0):
    return OutboxItem("bj1", 1, now_ms() - age_ms, transfer, parked)


@pytest.mark.parametrize("status", ["UNKNOWN", "INVALID_SIGNATURE", "INVALID_PARTNER"])
async def test_a_retry_differs_only_in_its_request_uuid_and_holds_up_only_its_round(desk, status):
    await desk.stake(BET)
    await desk.stake(later := debit("w2", round="r2"))
    desk.wallet.hook = refusing(WIN, status)
    desk.take(WIN, rollback(WIN), win(BET, 2500, 1), win(later, 0))
    await until(lambda: len(desk.wallet.attempts(WIN)) >= 3 and desk.delivered)
    assert desk.delivered == ["w2-win0"]
    assert (desk.metric("outbox_depth"), desk.metric("outbox_parked")) == (3, 0)
    desk.wallet.hook = None
    await desk.settle()
    assert desk.delivered[1:] == ["w1-win0", "w1-win0-back", "w1-win1"]
    attempts = desk.wallet.attempts(WIN)
    assert len({each.pop("request_uuid") for each in attempts}) == len(attempts)
    assert all(each == attempts[0] for each in attempts)
    assert await desk.cents() == 10_500
    assert desk.metric("outbox_depth") == desk.metric("outbox_oldest_seconds") == 0


async def test_a_duplicate_is_parked_and_what_follows_it_waits_for_the_supervisor(desk):
    await desk.stake(BET)
    desk.wallet.hook = refusing(WIN, "DUPLICATE_TRANSACTION")
    desk.take(WIN, rollback(WIN))
    await desk.settle()
    desk.take(win(BET, 2500, 1))
    await desk.settle()
    assert (desk.parked(), desk.delivered) == ([("w1-win0", "RS_ERROR_DUPLICATE_TRANSACTION")], [])
    assert (desk.metric("outbox_depth"), desk.metric("outbox_parked")) == (3, 1)
    desk.resolve(WIN)
    await desk.settle()
    assert len(desk.parked()) == 2
    desk.wallet.hook = None
    desk.resolve(WIN)
    await desk.settle()
    assert (len(desk.delivered), await desk.cents(), desk.metric("outbox_parked")) == (3, 11_500, 0)


async def test_a_transfer_stays_parked_across_a_restart_until_it_is_settled_outside(desk):
    await desk.stake(second := debit("w2"))
    desk.cashier.adopt("bj1", [stored(WIN, "RS_ERROR_USER_DISABLED", 90_000), stored(win(second, 1000))], [])
    await desk.settle()
    assert desk.metric("outbox_parked") == 1 and desk.metric("outbox_oldest_seconds") >= 90
    desk.resolve(WIN, settled_outside=True)
    await desk.settle()
    assert (desk.delivered, desk.wallet.attempts(WIN), desk.metric("outbox_depth")) == (["w2-win0"], [], 0)


@pytest.mark.parametrize("days", [365, -365])
async def test_a_jump_of_the_clock_does_not_change_the_age_of_what_is_owed(desk, monkeypatch, days):
    desk.cashier.adopt("bj1", [stored(WIN, "RS_ERROR_USER_DISABLED", 90_000)], [])
    jumped_ms = outbox.now_ms() + days * 86_400_000
    monkeypatch.setattr(outbox, "now_ms", lambda: jumped_ms)
    assert 90 <= desk.metric("outbox_oldest_seconds") < 3600


async def test_a_win_settled_outside_is_not_paid_again_by_an_adjustment(desk):
    await desk.stake(BET)
    desk.cashier.adopt("bj1", [stored(WIN, "RS_ERROR_USER_DISABLED")], [])
    desk.resolve(WIN, settled_outside=True)
    desk.take(rollback(WIN), win(BET, 2500, 1))
    await desk.settle()
    assert (desk.parked(), await desk.cents()) == ([("w1-win0-back", "UNDOES_SETTLED_OUTSIDE")], 9000)
    desk.resolve(rollback(WIN))
    await desk.settle()
    assert (len(desk.parked()), await desk.cents()) == (2, 9000)
    desk.resolve(rollback(WIN), settled_outside=True)
    await desk.settle()
    assert await desk.cents() == 11_500


async def test_a_loss_settled_outside_has_nothing_to_take_back(desk):
    await desk.stake(BET)
    desk.cashier.adopt("bj1", [stored(loss := win(BET, 0), "RS_ERROR_USER_DISABLED")], [])
    desk.resolve(loss, settled_outside=True)
    desk.take(rollback(loss), win(BET, 2500, 1))
    await desk.settle()
    assert (desk.parked(), await desk.cents()) == ([], 11_500)


async def test_a_rollback_settled_outside_is_not_made_again_by_a_void(desk):
    await desk.stake(BET)
    desk.wallet.hook = refusing(rollback(WIN), "NOT_ENOUGH_MONEY")
    desk.take(WIN, rollback(WIN), second := win(BET, 2500, 1))
    await desk.settle()
    desk.resolve(rollback(WIN), settled_outside=True)
    desk.take(rollback(second), rollback(BET))
    await desk.settle()
    # The first win stands in the wallet, since it was taken back by other means.
    assert (len(desk.parked()), await desk.cents()) == (1, 12_000)


async def test_a_win_is_not_rolled_back_while_the_store_cannot_say_how_it_was_paid(desk, monkeypatch):
    await desk.stake(BET)
    with monkeypatch.context() as patch:
        patch.setattr(desk.store, "was_settled_outside", lambda _: 1 / 0)
        desk.take(WIN, rollback(WIN))
        await until(lambda: desk.metric("wallet_requests_total", call="rollback", result="unsent") >= 2)
        assert not desk.wallet.attempts(rollback(WIN))
    await desk.settle()
    assert (desk.parked(), await desk.cents()) == ([], 9000)


async def test_transfers_delivered_just_before_a_crash_move_nothing_again(desk):
    await desk.stake(BET)
    transfers = [WIN, rollback(WIN), win(BET, 2500, 1)]
    desk.take(*transfers)
    await desk.settle()
    desk.cashier.adopt("bj1", [stored(each) for each in transfers], [])
    desk.take(transfers[-1])
    await desk.settle()
    assert (desk.delivered, await desk.cents()) == ([each.id for each in transfers] * 2, 11_500)


@pytest.mark.parametrize("trouble", ["expired", "erased"])
async def test_registering_again_frees_a_transfer_at_once(desk, monkeypatch, trouble):
    monkeypatch.setattr(outbox, "FIRST_BACKOFF_S", 3600)

    async def expire(call, fields, request):
        return None if fields["token"] == "renewed" else answer(fields, "RS_ERROR_TOKEN_EXPIRED")

    await desk.stake(BET)
    desk.wallet.hook = expire
    if trouble == "erased":
        desk.accounts.erase_player("ann")
    desk.take(WIN)
    result = "unsent" if trouble == "erased" else "refused"
    await until(lambda: desk.metric("wallet_requests_total", call="win", result=result))
    desk.register("ann", "renewed")
    await until(lambda: desk.delivered)
    assert (desk.parked(), await desk.cents()) == ([], 11_000)


async def test_a_player_who_never_comes_back_has_the_transfer_parked(desk, monkeypatch):
    monkeypatch.setattr(outbox, "RENEWAL_WAIT_S", 0.02)
    desk.take(win(debit("w1", player="nobody"), 5))
    await desk.settle()
    assert (desk.parked(), desk.wallet.seen) == ([("w1-win0", "UNKNOWN_PLAYER")], [])


async def test_a_win_never_goes_to_another_user_than_its_bet(desk):
    await desk.stake(BET)
    desk.register("ann", user="user-bob")
    desk.take(WIN)
    await desk.settle()
    assert (desk.parked(), await desk.cents("bob")) == (
        [(WIN.id, "RS_ERROR_TRANSACTION_DOES_NOT_EXIST")],
        10_000,
    )


async def test_accounts_that_cannot_be_read_lose_no_transfer(desk, monkeypatch):
    await desk.stake(BET)
    with monkeypatch.context() as patch:
        patch.setattr(desk.accounts._database, "run", lambda *_: 1 / 0)
        desk.take(WIN)
        await until(lambda: desk.metric("wallet_requests_total", call="win", result="unsent") >= 2)
    await desk.settle()
    assert desk.delivered == [WIN.id]


async def test_a_released_table_is_left_alone_and_others_go_on(desk):
    free = asyncio.Event()

    async def hold(call, fields, request):
        await free.wait()

    desk.cashier.adopt("bj2", [], [])
    await desk.stake(BET)
    desk.wallet.hook = hold
    desk.take(WIN, rollback(WIN), pending := debit("w2", player="bob"))
    desk.take(rollback(debit("x", round="bj2-r1")), table="bj2")
    await until(lambda: len(desk.wallet.seen) == 4)
    desk.cashier.release("bj1")
    desk.take(win(BET, 1, 1))
    free.set()
    await desk.settle()
    assert (desk.delivered, desk.answers(pending), len(desk.wallet.seen)) == (["x-back"], [], 4)
    assert desk.metric("outbox_depth") == 0


async def test_retries_that_hang_starve_neither_stakes_nor_new_wins(desk):
    async def stick(call, fields, request):
        if fields["round"] == "old":
            await asyncio.Event().wait()

    desk.wallet.hook = stick
    players = [f"p{n}" for n in range(outbox.MAX_RETRIES + 5)]
    for player in players:
        desk.register(player)
    desk.cashier.adopt(
        "bj1", [stored(rollback(debit(each, player=each, round="old"))) for each in players], []
    )
    await until(lambda: len(desk.wallet.seen) >= outbox.MAX_RETRIES)
    await desk.stake(bet := debit("w1", player="p0"))
    desk.take(win(bet, 0))
    await until(lambda: desk.delivered)
    assert len(desk.wallet.seen) == outbox.MAX_RETRIES + 2
    assert not await desk.cashier.drain(0.01)


async def test_one_players_retries_leave_room_for_another_players(desk):
    async def stick(call, fields, request):
        if fields["supplier_user"] == "user-ann":
            await asyncio.Event().wait()

    desk.wallet.hook = stick
    anns = [stored(rollback(debit(f"w{n}", round=f"r{n}"))) for n in range(100)]
    desk.cashier.adopt("bj1", [*anns, stored(rollback(debit("b", player="bob")))], [])
    assert await until(lambda: desk.delivered) == ["b-back"]


async def test_the_log_holds_no_token_and_no_name(desk):
    async def blab(call, fields, request):
        if call is Operation.BET:
            return web.json_response({"status": str(fields)})
        if len(desk.wallet.attempts(WIN)) < 5:
            return web.Response(status=500, reason=fields["token"], text=str(fields))
        return answer(fields, "RS_ERROR_USER_DISABLED", message="Secret Name")

    desk.wallet.hook = blab
    with capture_logs() as lines:
        await desk.stake(BET)
        desk.take(WIN)
        await desk.settle()
    assert [line["event"] for line in lines] == [
        "debit failed",
        "transfer will be retried",
        "transfer parked",
    ]
    written = f"{lines} {desk.reports}".lower()
    assert "secret" not in written and "user-ann" not in written


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
async def test_promtool_accepts_the_metrics(desk):
    await desk.stake(BET)
    assert desk.metric("wallet_request_seconds_count", call="bet") == 1
    lint = subprocess.run(
        ["promtool", "check", "metrics"], input=generate_latest(desk.registry), capture_output=True
    )
    assert lint.returncode == 0, lint.stderr


async def test_money_is_conserved_through_every_fault(desk):
    desk.wallet.faults = Faults(delay_ms=20, delay_rate=0.2, error_rate=0.2, lose_rate=0.2, twice_rate=0.2)

    async def play(player):
        desk.register(player)
        chance, cents = random.Random(player), 10_000
        for n in range(12):
            bet = debit(f"{player}-{n}", chance.randint(1, 3000), player, f"r{n}")
            if chance.random() < 0.2:
                desk.take(bet)
                await asyncio.sleep(chance.random() / 200)
                desk.take(rollback(bet))
                continue
            debited, _, nothing_taken = await desk.stake(bet)
            if debited:
                desk.take(paid := win(bet, bet.amount * chance.randint(0, 2)))
                if chance.random() < 0.2:
                    desk.take(rollback(paid), paid := win(bet, bet.amount, 1))
                cents += paid.amount - bet.amount
            elif not nothing_taken:
                desk.take(rollback(bet))
        return cents

    players = [f"p{n}" for n in range(8)]
    expected = await asyncio.gather(*map(play, players))
    await desk.settle()
    assert [await desk.cents(player) for player in players] == expected
    assert not desk.parked() and len(set(expected)) > 1
