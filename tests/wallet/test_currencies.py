"""A currency's decimal places go from the config into the journal, and so into all that is printed."""

import asyncio
import json

import pytest

from cutcard.config.section import ConfigError
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard.wallet.reference.server import ReferenceWallet
from cutcard.wording.amounts import total
from tests.cli.in_process import run_here
from tests.rig import make_config, refused, rig, until
from tests.wallet.test_whole_service import confirmed


def limits(currency):
    return {"limits": {currency: {"min_bet": 1000, "max_bet": 10_000}}}


async def printed(*arguments):
    done = await asyncio.to_thread(run_here, *map(str, arguments))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("currency", "places", "stake", "back"),
    [("HUF", 0, "5,000", "10,000"), ("BTC", 8, "0.00005000", "0.00010000")],
)
async def test_an_amount_is_printed_alike_everywhere_with_no_config_at_hand(
    tmp_path, currency, places, stake, back
):
    make_secret(secret := tmp_path / "wallet.secret")
    async with ReferenceWallet(secret, tmp_path / "wallet.db", protocol="betwin") as wallet:
        section = {"protocol": "betwin", "url": wallet.url, "secret_file": str(secret), "timeout_ms": 60_000}
        async with rig(
            tmp_path, currencies={currency: places}, defaults=limits(currency), wallet=section
        ) as r:
            await r.call("RegisterPlayer", player="p1")
            round = await r.open_table()
            assert f"to {back} {currency}" in (await refused(r.bet(amount=10_001))).details()
            await r.bet(amount=5000)
            await confirmed(r)
            await r.act("close_betting")
            await r.deal(r.reader, "Ts 9d Kh 8c")
            await r.decide("stand")
            await r.act("reveal")
            await r.act("end")
            await until(lambda: not r.service.node.store.owes("p1"))
            await r.call("ChangeShoe")
        assert await wallet.open_rounds() == []
    data = ("--data", tmp_path / "data")
    shown = await printed("audit", "show", round, *data)
    for words in (f"bet of {stake} {currency}", f"{stake} {currency} staked, {back} {currency} back"):
        assert words in shown
    assert f"+{stake} {currency}" in await printed("audit", "rounds", *data)
    await printed("audit", "export", "--round", round, "--out", tmp_path / "bundle.jsonl", *data)
    for command in (("report", *data), ("verify", *data), ("verify", tmp_path / "bundle.jsonl")):
        table = await printed("audit", *command)
        assert {currency, stake, back, f"-{stake}"} <= set(table.split()), table
    statement = tmp_path / "statement.csv"
    statement.write_text(await printed("wallet", "statement", "--data", tmp_path / "wallet.db"))
    assert json.loads(await printed("audit", "reconcile", statement, *data, "--json"))["lines"] == 2


def test_the_older_key_still_works_and_may_not_disagree(tmp_path, key):
    wallet = {"url": "https://wallet.test", "key": str(key), "minor_digits": {"huf": 0}}
    config = make_config(tmp_path, wallet=wallet, defaults=limits("HUF"))
    [journaled] = config.tables["bj1"].settings.limits
    assert (journaled.HasField("decimal_places"), journaled.decimal_places) == (True, 0)
    with pytest.raises(ConfigError, match="is 0, but currencies gives it 2"):
        make_config(tmp_path, wallet=wallet, currencies={"HUF": 2})


@pytest.mark.parametrize(
    ("places", "changes", "cause"),
    [
        (8, {}, "hub88 cannot carry BTC: it has 8 decimal places, and 5 is the most"),
        (9, {}, "currencies.btc must be a whole number from 0 to 8"),
        (
            8,
            {"protocol": "betwin"},
            "wallet.key is not for the protocol betwin, which signs with secret_file",
        ),
        (8, {"protocol": "soap"}, "wallet.protocol: unknown wallet protocol 'soap'"),
    ],
)
def test_a_config_that_cannot_work_is_refused_with_the_cause(tmp_path, key, places, changes, cause):
    wallet = {"url": "https://wallet.test", "key": str(key)} | changes
    with pytest.raises(ConfigError, match=cause):
        make_config(tmp_path, wallet=wallet, currencies={"BTC": places}, defaults=limits("BTC"))


def test_a_sum_over_a_change_of_decimal_places_is_not_printed_as_an_amount():
    assert [total(5000, "HUF", places) for places in ((), (0,), (0, 2))] == ["50.00", "5,000", "unlike units"]
