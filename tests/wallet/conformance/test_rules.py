"""The check passes the reference wallet, and each of its rules catches a wallet with a flaw."""

import asyncio
import json
from collections import defaultdict

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from cutcard.errors import CutcardError
from cutcard.wallet.conformance import probe
from cutcard.wallet.conformance.check import Verdict, check_wallet
from cutcard.wallet.conformance.rules import RULES, rules_of
from cutcard.wallet.protocols.protocol import encode
from cutcard.wallet.protocols.registry import lookup
from cutcard.wallet.protocols.rsa_keys import is_signed, load_public_key
from cutcard.wallet.reference.server import Faults, ReferenceWallet
from cutcard.wallet.settings import WalletSettings
from tests.wallet.desk import PATIENT_MS

ACCOUNT = probe.Tester("ann", "good", "EUR", "bj1", "expired")
OPENING = 100_000_000

# Each flaw, and some words of the rule that must catch it.
FLAWS = {
    "rounds to whole units": "to the minor unit",
    "answers with the old balance": "to the minor unit",
    "refuses a win of 0": "a win of 0",
    "one bet a round": "the round takes a new one",
    "closed for good": "In a closed round",
    "keeps a settled bet": "can be voided",
    "books a repeat": "An identical repeat",
    "calls a repeat a duplicate": "An identical repeat",
    "looks for repeats outside its lock": "Repeats that arrive together",
    "loses updates": "Different transactions",
    "never sees a duplicate": "other content",
    "refuses an early rollback": "overtake",
    "forgets an early rollback": "overtake",
    "rolls back twice": "only once",
    "gives credit": "above the balance",
    "pays any win": "needs its bet",
    "ignores the currency": "needs its bet",
    "trusts any rollback": "signature of its own body",
    "verifies its own JSON": "bytes as sent",
    "takes a negative bet": "malformed",
    "takes any token": "unknown token",
    "holds wins on an expired token": "expired token",
    "compares the token": "expired token",
}


class Refuse(Exception):
    pass


class FlawedWallet:
    """Written apart from the reference wallet. With no flaw it keeps the protocol."""

    def __init__(self, key, flaw):
        self.key, self.flaw, self.balance = load_public_key(key), flaw, OPENING
        self.booked, self.undone, self.rounds = {}, set(), defaultdict(list)

    def refuse(self, condition, status, *, unless=None, only=None):
        if condition and (unless is None or self.flaw != unless) and only in (None, self.flaw):
            raise Refuse(f"RS_ERROR_{status}")

    async def handle(self, request):
        call, body, before = request.match_info["call"], await request.read(), self.balance
        fields, status = json.loads(body), "RS_OK"
        try:
            self.admit(call, fields, body, request.headers.get("X-Signature", ""))
            if call != "balance":
                await self.book(call, fields)
        except Refuse as refusal:
            status = str(refusal)
        balance = before if self.flaw == "answers with the old balance" else self.balance
        quoted = {name: fields[name] for name in ("request_uuid", "currency")}
        return web.json_response({"status": status, "user": "ann", "balance": balance, **quoted})

    def admit(self, call, fields, body, signature):
        signed = is_signed(
            self.key, encode(fields) if self.flaw == "verifies its own JSON" else body, signature
        )
        self.refuse(
            not signed, "INVALID_SIGNATURE", unless="trusts any rollback" if call == "rollback" else None
        )
        self.refuse(fields["token"] not in ("good", "expired"), "INVALID_TOKEN", unless="takes any token")
        only = None if call == "bet" else "holds wins on an expired token"
        self.refuse(fields["token"] == "expired", "TOKEN_EXPIRED", only=only)
        if call != "balance":
            self.refuse(type(fields.get("amount")) is not int, "WRONG_TYPES")
            self.refuse(fields["amount"] < 0, "WRONG_TYPES", unless="takes a negative bet")
            self.refuse(fields["currency"] != "EUR", "WRONG_CURRENCY", unless="ignores the currency")

    async def book(self, call, fields):
        name = fields["transaction_uuid"]
        ignored = {"request_uuid"} if self.flaw == "compares the token" else {"request_uuid", "token"}
        content = {field: value for field, value in fields.items() if field not in ignored}
        if name in self.booked and self.flaw != "books a repeat":
            self.refuse(
                self.booked[name][0] != content, "DUPLICATE_TRANSACTION", unless="never sees a duplicate"
            )
            self.refuse(True, "DUPLICATE_TRANSACTION", only="calls a repeat a duplicate")
            return
        moved, balance = self.movement(call, name, fields), self.balance
        if self.flaw in ("looks for repeats outside its lock", "loses updates"):
            await asyncio.sleep(0.02)
        self.balance = (balance if self.flaw == "loses updates" else self.balance) + moved
        self.booked[name] = content, moved
        self.rounds[fields["round"]].append(fields)

    def movement(self, call, name, fields):
        amount, reference = fields["amount"], fields.get("reference_transaction_uuid")
        earlier = self.rounds[fields["round"]]
        if self.flaw == "rounds to whole units":
            amount -= amount % 100_000
        self.refuse(any(each["round_closed"] for each in earlier), "UNKNOWN", only="closed for good")
        if call == "bet":
            self.refuse(earlier, "UNKNOWN", only="one bet a round")
            self.refuse(name in self.undone, "UNKNOWN", unless="forgets an early rollback")
            self.refuse(amount > self.balance, "NOT_ENOUGH_MONEY", unless="gives credit")
            return -amount
        if call == "win":
            self.refuse(amount == 0, "WRONG_TYPES", only="refuses a win of 0")
            self.refuse(reference not in self.booked, "TRANSACTION_DOES_NOT_EXIST", unless="pays any win")
            return amount
        self.refuse(
            reference not in self.booked, "TRANSACTION_DOES_NOT_EXIST", only="refuses an early rollback"
        )
        settled = any(each.get("reference_transaction_uuid") == reference for each in earlier)
        self.refuse(settled, "UNKNOWN", only="keeps a settled bet")
        again = reference in self.undone and self.flaw != "rolls back twice"
        self.undone.add(reference)
        return 0 if again or reference not in self.booked else -self.booked[reference][1]


async def check(url, key, account=ACCOUNT):
    findings = []
    drift = await check_wallet(WalletSettings(url, key, timeout_ms=PATIENT_MS), account, 100, findings.append)
    return drift, [each for each in findings if each.verdict is not Verdict.PASS]


async def check_flawed(key, flaw):
    wallet, app = FlawedWallet(key, flaw), web.Application()
    app.router.add_post("/base/{group}/{call}", wallet.handle)
    async with TestServer(app) as server:
        drift, findings = await check(str(server.make_url("/base/")), key)
    assert drift * 100_000 == wallet.balance - OPENING
    return drift, findings


@pytest.mark.parametrize("faults", [Faults(), Faults(twice_rate=1)])
async def test_the_reference_wallet_passes_and_keeps_its_balance(key, faults):
    async with ReferenceWallet(key, opening_balance=50, faults=faults) as wallet:
        assert await check(wallet.url, key) == (0, [])
        assert await wallet.balance("ann", "EUR") == 5_000_000


async def test_another_sound_wallet_passes(key):
    assert await check_flawed(key, "none") == (0, [])


@pytest.mark.parametrize("flaw", FLAWS)
async def test_a_flaw_is_caught_and_the_balance_put_back(key, flaw, monkeypatch):
    # The rule must catch it with no help from the others.
    alone = {rule: experiment for rule, experiment in RULES.items() if FLAWS[flaw] in rule}
    monkeypatch.setattr("cutcard.wallet.conformance.rules.RULES", alone)
    drift, [finding] = await check_flawed(key, flaw)
    assert (finding.verdict, drift) == (Verdict.FAIL, 0)


def test_every_rule_has_a_flaw_to_catch():
    assert [
        rule for rule in rules_of(lookup("hub88")) if not any(words in rule for words in FLAWS.values())
    ] == []


async def test_an_account_that_cannot_be_used_is_named_as_the_cause(key):
    async with ReferenceWallet(key, opening_balance=9) as wallet:
        with pytest.raises(CutcardError, match=r"holds 9\.00 EUR, and the check needs 10\.00"):
            await check(wallet.url, key)
        with pytest.raises(CutcardError, match=r"RS_ERROR_INVALID_TOKEN: .* --token"):
            await check(wallet.url, key, probe.Tester("ann", "invalid", "EUR", "bj1"))
