"""betwin against a wallet that somebody else's package judges."""

from decimal import Decimal
from pathlib import Path

import pytest

from cutcard.audit.reconcile import reconcile
from cutcard.wallet.conformance import probe
from cutcard.wallet.conformance.check import Verdict, check_wallet
from cutcard.wallet.settings import WalletSettings
from cutcard.wallet.statements.reading import Layout, read_statement
from tests.rig import rig, until
from tests.wallet.protocols.beexar_wallet import beexar_wallet
from tests.wallet.test_whole_service import confirmed, parked, resolve

LIMITS = {"EUR": {"min_bet": 100, "max_bet": 50_000}, "BTC": {"min_bet": 1, "max_bet": 10**9}}


@pytest.mark.parametrize(
    ("flaw", "caught_by"),
    [
        ("", []),
        ("refuses to fall short", ["Rolling back a win stops at a balance of zero"]),
        ("finishes once", ["A round whose only bet was rolled back can be closed, and closed again"]),
        ("repeats today's balance", ["A repeat is answered with the balance that the first answer gave"]),
    ],
)
async def test_the_check_passes_it_and_catches_each_flaw(tmp_path, flaw, caught_by):
    findings = []
    async with beexar_wallet(tmp_path, flaw) as (books, wallet):
        settings = WalletSettings(wallet["url"], Path(wallet["secret_file"]), "", 60_000, protocol="betwin")
        drift = await check_wallet(settings, probe.Tester("ann", "", "EUR", "bj1"), 100, findings.append)
    assert [each.rule for each in findings if each.verdict is not Verdict.PASS] == caught_by
    assert (drift, books.balances["ann", "EUR"]) == (0, 100)


def differences(r, books, directory):
    rows = (f"{id},{books.kinds[id]},EUR,{moved}" for id, (moved, _) in books.booked.items())
    (statement := directory / "statement.csv").write_text(
        "\n".join(("id_provider,type,currency,amount", *rows))
    )
    return reconcile(r.service.node.store, read_statement(statement, Layout()), {}).listed


async def play(r, cards):
    await confirmed(r)
    await r.act("close_betting")
    await r.deal(r.reader, cards)
    await r.decide("stand")
    await r.act("reveal")
    await r.act("end")
    await until(lambda: not r.service.node.store.owes("p1"))


async def test_a_round_is_closed_in_each_currency_even_with_its_only_bet_cancelled(tmp_path):
    async with (
        beexar_wallet(tmp_path) as (books, wallet),
        rig(tmp_path, defaults={"limits": LIMITS}, wallet=wallet, currencies={"BTC": 8}) as r,
    ):
        await r.call("RegisterPlayer", player="p1")
        round = await r.open_table()
        await r.bet(seat=2, currency="EUR")
        await confirmed(r)
        await r.call("CancelBet", seat=2, player="p1", round=round)
        await r.bet(amount=1, currency="BTC")
        await play(r, "Ts 9d 2h Tc")
        assert (await r.call("GetBalance", player="p1", currency="BTC")).balance == 10**10 - 1
    assert books.balances == {("p1", "EUR"): 100, ("p1", "BTC"): Decimal("99.99999999")}
    assert (books.open_rounds, books.routes.count("finish")) == (set(), 2)


@pytest.mark.parametrize(("left", "falls_short"), [(5, True), (20, False)])
async def test_a_rollback_that_falls_short_is_parked_and_holds_back_the_new_win(tmp_path, left, falls_short):
    async with beexar_wallet(tmp_path) as (books, wallet), rig(tmp_path, wallet=wallet) as r:
        await r.call("RegisterPlayer", player="p1")
        round = await r.open_table()
        await r.bet()
        await play(r, "Ts 9d Kh 8c")
        books.balances["p1", "EUR"] = Decimal(left)
        await r.rule(adjust={"round": round, "wager": f"{round}-w1", "payout": 1000})
        if falls_short:
            it = await parked(r)
            assert (it.cause, it.transfer.amount, books.balances["p1", "EUR"]) == ("FELL_SHORT", 2000, 0)
            assert [(each.kind, each.statement_amount) for each in differences(r, books, tmp_path)] == [
                ("fell_short", -500_000),
                ("undelivered", None),
            ]
            await resolve(r, it, settled_outside=True)
        await until(lambda: not r.service.node.store.owes("p1"))
        assert differences(r, books, tmp_path) == ()
    assert books.balances["p1", "EUR"] == 10
