import io
import sqlite3
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from decimal import Decimal

import pytest

from cutcard.errors import CutcardError
from cutcard.wallet.client import WalletClient
from cutcard.wallet.conformance import probe as probes
from cutcard.wallet.protocols.calls import Silence, Status
from cutcard.wallet.reference.ledger import Ledger, Transaction
from cutcard.wallet.reference.server import Faults, ReferenceWallet
from cutcard.wallet.settings import WalletSettings
from cutcard.wallet.statements.reading import write_statement
from tests.wallet.desk import PATIENT_MS

LEAST = Decimal("0.00001")


@asynccontextmanager
async def probing(key, *args, **options):
    async with ReferenceWallet(key, *args, opening_balance=100, **options) as wallet:
        settings = WalletSettings(wallet.url, key, timeout_ms=PATIENT_MS)
        client = WalletClient(settings)
        probe = probes.Probe(client, probes.Tester("ann", "token", "EUR", "bj1"), 2, 100)
        probe.new_round()
        try:
            yield probe, wallet
        finally:
            await client.close()


async def test_the_books_outlast_a_restart(key, tmp_path):
    async with probing(key, tmp_path / "wallet.db") as (probe, _):
        booked, overtaken = probe.bet(Decimal(3)), probe.bet(LEAST)
        await probe.send(booked)
        await probe.send(probe.rollback(overtaken))
    async with probing(key, tmp_path / "wallet.db") as (probe, _):
        assert (await probe.send(overtaken)).status is Status.DUPLICATE_TRANSACTION
        assert (await probe.send(booked)).balance == 97


async def test_a_seed_repeats_its_faults_and_some_failures_move_money(key):
    async def run(seed):
        faults = Faults(error_rate=0.3, lose_rate=0.2, twice_rate=0.5)
        async with probing(key, faults=faults, seed=seed) as (probe, wallet):
            statuses = [(await probe.send(probe.bet(LEAST))).status for _ in range(40)]
            return statuses, 10_000_000 - await wallet.balance("ann", "EUR")

    statuses, taken = await run(1)
    assert await run(1) == (statuses, taken) != await run(2)
    assert set(statuses) == {Status.OK, Status.UNKNOWN, Silence.HTTP_ERROR, Silence.DISCONNECTED}
    assert statuses.count(Status.OK) < taken < 40


async def test_odd_requests_are_refused_and_move_nothing(key):
    async with probing(key) as (probe, wallet):
        bet = probe.bet(LEAST)
        for changes, status in (
            ({"amount": 2**63}, Status.WRONG_TYPES),
            ({"amount": True}, Status.WRONG_TYPES),
            ({"round": "\ud800"}, Status.WRONG_SYNTAX),
            ({"supplier_user": ""}, Status.WRONG_SYNTAX),
            ({"token": ""}, Status.INVALID_TOKEN),
            ({"round": "x" * 70_000}, Silence.HTTP_ERROR),
        ):
            request = probe.request(bet)
            request = replace(request, fields={**request.fields, **changes})
            assert (await probe.send_raw(bet, request)).status is status
        reply = await probe.send_raw(bet, probe.request(bet), b"[")
        assert (reply.status, await wallet.balance("ann", "EUR")) == (Status.WRONG_SYNTAX, 10_000_000)
        await probe.send(bet)
        assert (await probe.send(probe.win(bet, (2**63 - 1) * LEAST))).status is Status.LIMIT_REACHED


async def test_a_port_in_use_is_named(key):
    async with ReferenceWallet(key) as wallet:
        with pytest.raises(CutcardError, match=r"cannot listen on 127\.0\.0\.1"):
            await ReferenceWallet(key, listen=wallet.url.removeprefix("http://")).__aenter__()


def test_a_file_that_is_not_its_own_is_refused(tmp_path, key):
    Ledger(path := tmp_path / "wallet.db").close()
    for pragma, cause in (("user_version = 3", "newer cutcard"), ("application_id = 7", "not the database")):
        with closing(sqlite3.connect(path)) as db:
            db.execute(f"PRAGMA {pragma}")
        with pytest.raises(CutcardError, match=cause):
            Ledger(path)
    with pytest.raises(CutcardError, match="not a database"):
        Ledger(key)


def test_a_statement_keeps_users_text_inert():
    with closing(Ledger(None, 100)) as ledger:
        ledger.book(Transaction("id", "bet", "", "=cmd()", "\x1b[2J", "r;=1", "EUR", 30))
        write_statement(ledger.bookings(), out := io.StringIO())
    assert (
        out.getvalue().splitlines()[1].startswith('"id","bet","EUR",-30,"\'=cmd()","","\\x1b[2J","r;=1","20')
    )


def test_books_of_the_first_format_open_as_hub88s_and_serve_no_other_protocol(tmp_path):
    with closing(Ledger(path := tmp_path / "wallet.db", 100)) as ledger:
        ledger.book(Transaction("id", "bet", "", "ann", "bj1", "r", "EUR", 30))
    with closing(sqlite3.connect(path)) as db:
        db.executescript("DROP TABLE protocol; DROP TABLE closed; PRAGMA user_version = 1")
    with pytest.raises(CutcardError, match="holds books for the protocol hub88"):
        Ledger(path, protocol="betwin")
    for write in (False, True, True):
        with closing(Ledger(path, write=write)) as ledger:
            assert (ledger.protocol, ledger.balance("ann", "EUR")) == ("hub88", 70)


def test_a_batch_is_booked_whole_or_not_at_all():
    bets = [Transaction(id, "bet", "", "ann", "bj1", "r", "EUR", 60) for id in "ab"]
    with closing(Ledger(None, 100, protocol="betwin")) as ledger:
        assert ledger.book(*bets) is Status.NOT_ENOUGH_MONEY
        assert (ledger.balance("ann", "EUR"), list(ledger.bookings())) == (100, [])
