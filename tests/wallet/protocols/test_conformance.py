"""One suite for every protocol: those built in, and the example in the manual."""

import random
from decimal import Decimal

import pytest

from cutcard.errors import CutcardError
from cutcard.wallet.client import WalletClient
from cutcard.wallet.conformance import probe
from cutcard.wallet.conformance.check import Verdict, check_wallet
from cutcard.wallet.conformance.rules import rules_of
from cutcard.wallet.protocols import Account, Call, Operation, Reply, Request, Response, Status, registry
from cutcard.wallet.protocols.calls import Outcome
from cutcard.wallet.protocols.hub88 import Hub88
from cutcard.wallet.protocols.protocol import decode, encode
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard.wallet.reference.server import Faults, ReferenceWallet
from cutcard.wallet.settings import WalletSettings
from tests.wallet.desk import PATIENT_MS

every_protocol = pytest.mark.parametrize("name", ["hub88", "betwin", "plain"])
BET = Call(Operation.BET, Account("ann", "token"), "EUR", "bj1", "r1", "id-1", "", Decimal("12.50"))
NONSENSE = [None, True, 1.5, 2**70, "", "NaN", "1E999999999", "secret-token", [], [{}], {"api_code": []}]


@pytest.fixture
def signing(name, key, tmp_path):
    if registry.lookup(name).key_setting == "key":
        return key
    make_secret(path := tmp_path / "wallet.secret")
    return path


def over_the_wire(protocol, request, reply):
    response = protocol.write_reply(request, reply)
    return Response(response.http_status, decode(encode(response.fields)))


@every_protocol
async def test_its_reference_wallet_keeps_its_rules_in_its_finest_currency(name, signing):
    protocol, findings = registry.lookup(name), []
    async with ReferenceWallet(signing, protocol=name, faults=Faults(twice_rate=0.5)) as wallet:
        places = {"COIN": protocol.decimal_places}
        settings = WalletSettings(wallet.url, signing, "", PATIENT_MS, None, places, name)
        tester = probe.Tester("ann", "token", "COIN", "bj1", "expired")
        assert await check_wallet(settings, tester, 3, findings.append) == 0
    assert [(each.rule, each.verdict, each.detail) for each in findings] == [
        (rule, Verdict.PASS, "") for rule in rules_of(protocol)
    ]


@every_protocol
def test_any_amount_crosses_exactly(name):
    protocol, chance = registry.lookup(name), random.Random(1)
    for _ in range(300):
        minor, places = (
            chance.randint(1, 10 ** chance.randint(0, 13)),
            chance.randint(0, protocol.decimal_places),
        )
        amount = Decimal(minor).scaleb(-places)
        request = protocol.write_request(
            Call(Operation.WIN, BET.account, "EUR", "bj1", "r", "i", "b", amount)
        )
        [heard] = protocol.read_request(Request(request.path, decode(encode(request.fields))))
        reply = protocol.read_reply(request, over_the_wire(protocol, request, Reply(Status.OK, amount)))
        assert (heard.amount, heard.id, reply.balance) == (amount, "i", amount)


@every_protocol
def test_the_answer_to_another_request_is_no_answer(name):
    protocol = registry.lookup(name)
    other = protocol.write_request(
        Call(Operation.BET, BET.account, "EUR", "bj1", "r1", "id-2", "", BET.amount)
    )
    response = over_the_wire(protocol, other, Reply(Status.OK, Decimal(1)))
    assert protocol.read_reply(protocol.write_request(BET), response).outcome is Outcome.RETRY


@every_protocol
def test_nonsense_is_never_success_with_a_wrong_balance_and_is_never_quoted(name):
    protocol = registry.lookup(name)
    request = protocol.write_request(BET)
    sound = over_the_wire(protocol, request, Reply(Status.OK, Decimal(7))).fields
    for fields in (None, {}, *({**sound, field: junk} for field in (*sound, "meta") for junk in NONSENSE)):
        for http_status in (200, 302, 400, 500):
            reply = protocol.read_reply(request, Response(http_status, fields))
            assert reply.outcome is Outcome.RETRY or (http_status, reply.balance) == (200, 7)
            assert "secret" not in str(reply)


@every_protocol
def test_the_wallets_side_takes_nonsense_calmly(name):
    protocol = registry.lookup(name)
    request = protocol.write_request(BET)
    for field in request.fields:
        for junk in NONSENSE:
            heard = protocol.read_request(Request(request.path, {**request.fields, field: junk}))
            assert isinstance(heard, Status) or [call.amount for call in heard] == [BET.amount]


@every_protocol
def test_a_currency_that_it_cannot_carry_is_refused(name, signing):
    places = registry.lookup(name).decimal_places + 1
    settings = WalletSettings("https://wallet.test", signing, minor_digits={"DUST": places}, protocol=name)
    with pytest.raises(CutcardError, match=f"{name} cannot carry DUST: it has {places} decimal places"):
        settings.check_currencies(["EUR", "DUST"])


@pytest.mark.parametrize(
    ("changes", "status", "outcome"),
    [
        ({"status": "RS_ERROR_OPERATOR_API"}, "RS_ERROR_OPERATOR_API", Outcome.RETRY),
        ({"status": "RS_ERROR_BRAND_NEW"}, "RS_ERROR_BRAND_NEW", Outcome.RETRY),
        ({"user": "bob"}, "BAD_REPLY", Outcome.RETRY),
        ({"user": "bob", "status": "RS_ERROR_NOT_ENOUGH_MONEY"}, "BAD_REPLY", Outcome.RETRY),
        ({"currency": "USD", "status": "RS_ERROR_NOT_ENOUGH_MONEY"}, "BAD_REPLY", Outcome.RETRY),
        (
            {"currency": "USD", "status": "RS_ERROR_WRONG_CURRENCY"},
            "RS_ERROR_WRONG_CURRENCY",
            Outcome.REFUSED,
        ),
    ],
)
def test_how_hub88_reads_a_reply(changes, status, outcome):
    request = Hub88().write_request(BET)
    sound = Hub88().write_reply(request, Reply(Status.OK, Decimal(1))).fields
    reply = Hub88().read_reply(request, Response(200, {**sound, **changes}))
    assert (reply.status, reply.outcome) == (status, outcome)


def test_hub88_names_the_game_when_it_asks_for_a_balance():
    assert (
        Hub88().write_request(Call(Operation.BALANCE, BET.account, "EUR", "bj1")).fields["game_code"] == "bj1"
    )


async def test_a_protocol_that_raises_loses_no_transfer(key, monkeypatch):
    async with ReferenceWallet(key) as wallet:
        client = WalletClient(WalletSettings(wallet.url, key, timeout_ms=PATIENT_MS))
        for method, status in (("read_reply", "BAD_REPLY"), ("write_request", "PROTOCOL_FAULT")):
            monkeypatch.setattr(Hub88, method, None)
            reply = await client.ask(BET)
            assert (reply.status, reply.outcome) == (status, Outcome.RETRY)
        await client.close()


def test_a_package_cannot_replace_a_built_in_protocol():
    assert type(registry.lookup("hub88")) is Hub88


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone", "failed to load"),
        ("other", "not a subclass"),
        ("pin", "key_setting"),
        ("x", "use one of .*plain"),
    ],
)
def test_a_protocol_that_will_not_do_is_named(name, cause):
    with pytest.raises(CutcardError, match=cause):
        registry.lookup(name)
