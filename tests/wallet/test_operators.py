"""Several operators at one table of a real service, each with a reference wallet of its own."""

import json
from contextlib import asynccontextmanager

import pytest

from cutcard import v1 as pb
from cutcard.api.access.tokens import new_token
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.wallet.protocols.calls import Operation
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard.wallet.reference.server import ReferenceWallet
from tests.cli.in_process import run_here
from tests.rig import TABLE, make_config, reason_of, refused, rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer


class Studio:
    def __init__(self, r, north, south, operators):
        self.r, self.north, self.south, self.operators = r, north, south, operators
        self.tokens = {name: r.service.issue(name, pb.ROLE_GATEWAY) for name in ("nw", "na", "s", "other")}

    def call(self, gateway, method, **fields):
        return self.r.call(method, token=self.tokens[gateway], **fields)

    def register(self, gateway, token="token", **fields):
        return self.call(gateway, "RegisterPlayer", player="1001", wallet_token=token, **fields)

    async def bet(self, gateway, seat=1, amount=1000, **fields):
        """Gives the amounts that stand on the seat once the wallet has answered."""

        async def answered():
            wagers = [it for each in (await self.r.state()).seats for it in each.wagers if it.seat == seat]
            return all(it.state == pb.WAGER_STATE_CONFIRMED for it in wagers) and [
                [it.amount for it in wagers]
            ]

        await self.r.bet(seat, amount, "1001", token=self.tokens[gateway], **fields)
        return (await until(answered))[0]

    async def finish(self, cards, *gateways):
        await self.r.act("close_betting")
        await self.r.deal(self.r.reader, cards)
        for gateway in gateways:
            await self.r.decide("stand", "1001", token=self.tokens[gateway])
        await self.r.act("reveal")
        return next(e.round_ended for e in (await self.r.act("end")).events if e.HasField("round_ended"))

    async def paid(self):
        await until(lambda: not self.r.service.node.store.outbox(TABLE))

    async def cents(self, user="1001"):
        return await self.north.balance(user, "EUR") // 10**3, await self.south.balance(user, "EUR") // 10**6

    async def reload(self, directory, operators):
        config = make_config(directory, operators=operators)
        await self.r.service.reload(config, {TABLE: self.r.reader.address})

    def events(self, kind):
        records = (pb.Record.FromString(row.record) for row in self.r.service.node.store.rows(TABLE))
        return [getattr(e, kind) for record in records for e in record.events if e.HasField(kind)]

    def crowd_wagers(self):
        return [told.wager for told in self.events("player_event")]


@asynccontextmanager
async def studio(directory, key, **config):
    """Every account opens with 100.00."""
    make_secret(secret := directory / "south.secret")
    async with (
        WatchedWallet(key, data=directory / "north.db", opening_balance=100) as north,
        ReferenceWallet(secret, protocol="betwin", data=directory / "south.db", opening_balance=100) as south,
    ):
        patient = {"timeout_ms": PATIENT_MS}
        operators = {
            "north": {
                "gateways": ["nw", "na"],
                "limits": {"EUR": {"min_bet": 500, "max_bet": 20_000}},
                "wallet": {"url": north.url, "key": str(key)} | patient,
            },
            "south": {
                "gateways": ["s"],
                "wallet": {"protocol": "betwin", "url": south.url, "secret_file": str(secret)} | patient,
            },
        }
        async with rig(directory, operators=operators, **config) as r:
            await r.open_table()
            made = Studio(r, north, south, operators)
            await made.register("nw")
            await made.register("s")
            yield made
    assert not verify_store(str(directory / "data"), Known()).faults


@pytest.fixture
async def s(tmp_path, key):
    async with studio(tmp_path, key) as made:
        yield made


async def test_two_players_1001_are_two_accounts_and_each_outcome_is_journaled(s):
    assert (await s.call("na", "GetCaller")).operator == "north"
    assert (await s.bet("nw"), await s.bet("s", 2, 300)) == ([1000], [300])
    result = await s.finish("Ts 9s 9d Kh 7h 8c", "nw", "s")
    await s.paid()
    assert [seat.operator for seat in result.seats] == ["north", "south"]
    assert await s.cents() == (11_000, 9_700)
    assert (await s.call("s", "GetBalance", player="1001", currency="EUR")).balance == 9_700
    outcomes = {(it.transfer.operator, it.state) for it in s.events("transfer_outcome")}
    assert outcomes == {("north", pb.TRANSFER_STATE_TAKEN), ("south", pb.TRANSFER_STATE_TAKEN)}
    assert (await s.r.metrics())["cutcard_wallet_requests_total{call=win,operator=south,result=ok}"] == 1


async def test_each_operators_statement_reconciles_alone(s, tmp_path):
    await s.bet("nw")
    await s.bet("s", 2, 300)
    await s.finish("Ts 9s 9d Kh 7h 8c", "nw", "s")
    await s.paid()
    for name in ("north", "south"):
        statement = run_here("wallet", "statement", "--data", tmp_path / f"{name}.db").stdout
        (tmp_path / f"{name}.csv").write_text(statement)

    def reconcile(statement, *options):
        return run_here(
            "audit",
            "reconcile",
            tmp_path / f"{statement}.csv",
            "--data",
            tmp_path / "data",
            "--json",
            *options,
        )

    def differences(*arguments):
        report = json.loads(reconcile(*arguments).stdout)
        return report["transfers"], sorted(each["kind"] for each in report["listed"])

    assert (
        differences("north", "--operator", "north") == differences("south", "--operator", "South") == (2, [])
    )
    # South's win of 0 may be left out.
    assert differences("north") == (4, ["missing"])
    assert differences("north", "--operator", "south") == (2, ["missing", "unknown", "unknown"])
    assert differences("north", "--operator", "default") == (0, ["unknown", "unknown"])
    mistyped = reconcile("north", "--operator", "nrth")
    assert mistyped.returncode == 2 and "north, south" in mistyped.stderr


@pytest.mark.parametrize("ending", ["settled", "void", "returned"])
async def test_an_operators_search_finds_a_round_in_which_it_had_only_a_bet_behind(tmp_path, key, ending):
    def search(operator):
        return run_here("audit", "rounds", "--data", tmp_path / "data", "--operator", operator, "--json")

    async with studio(tmp_path, key, defaults={"rules": "classic"}) as s:
        await s.bet("nw")
        round = (await s.r.state()).due.round
        await s.r.bet(2 if ending == "returned" else 1, 300, "1001", token=s.tokens["s"], behind={})
        await until(
            lambda: any(
                it.player == "s:1001" and it.state == pb.WAGER_STATE_CONFIRMED for it in s.crowd_wagers()
            )
        )
        if ending == "void":
            await s.r.act("close_betting")
            await s.r.rule(halt={})
            await s.r.rule(void_round={})
        else:
            await s.r.act("close_betting")
            await s.r.deal(s.r.reader, "Ts 9d Kh 8c")
            await s.r.decide("stand", "1001", token=s.tokens["nw"])
            await s.r.act("reveal")
            await s.r.act("end")
        await until(lambda: s.events("round_ended"))
    found = [each["round"] for each in json.loads(search("south").stdout)["rounds"]]
    # A bet behind a seat that does not play goes back before the deal, and is no part of the round.
    assert found == ([] if ending == "returned" else [round])
    assert search("default").returncode == 2


async def test_two_gateways_on_the_default_wallet_are_warned_of_one_account(tmp_path, key):
    async with WatchedWallet(key) as wallet, rig(tmp_path, wallet={"url": wallet.url, "key": str(key)}) as r:
        warnings = []
        for gateway, user in (("a", ""), ("b", ""), ("c", "c-1001")):
            secret, token = new_token(gateway, "gateway")
            r.service.node.accounts.add_token(token)
            warnings.append(
                (await r.call("RegisterPlayer", token=secret, player="1001", wallet_user=user)).warning
            )
        assert [bool(each) for each in warnings] == [False, True, False]


@pytest.mark.parametrize("renewal", [{}, {"wallet_user": "someone-else"}])
async def test_an_adjustment_pays_the_account_that_staked(s, renewal):
    await s.register("nw", "first", wallet_user="u-7")
    await s.bet("nw")
    result = await s.finish("9s 9d 7h 8c", "nw")
    await s.paid()
    await s.register("nw", "second", **renewal)

    async def expire(call, fields, request):
        return (
            answer(fields, "RS_ERROR_TOKEN_EXPIRED") if fields["token"] == "first" and not renewal else None
        )

    s.north.hook = expire
    await s.r.rule(
        adjust={"round": result.round, "wager": result.seats[0].payouts[0].wager.id, "payout": 2000}
    )
    await s.paid()
    assert [(await s.cents(user))[0] for user in ("u-7", "1001", "someone-else")] == [11_000, 10_000, 10_000]


async def test_a_raise_stands_or_falls_by_what_the_player_has(s):
    for seat, gateway in enumerate(("nw", "s"), 1):
        assert [await s.bet(gateway, seat, amount) for amount in (6000, 10_001, 10_000)] == [
            [6000],
            [6000],
            [10_000],
        ]
    await s.paid()
    assert await s.cents() == (0, 0)


@pytest.mark.parametrize("status", ["USER_DISABLED", "INVALID_TOKEN"])
async def test_a_refused_players_bets_park_nothing_and_they_can_be_erased(s, status):
    async def refuse(call, fields, request):
        return answer(fields, f"RS_ERROR_{status}")

    s.north.hook = refuse
    for _ in range(3):
        assert await s.bet("nw", perfect_pairs=100) == []
    await s.paid()
    assert not s.events("transfer_parked")
    assert bool((await s.r.state()).seats) == (status != "USER_DISABLED")
    assert (await s.call("nw", "ErasePlayer", player="1001")).erased


async def test_a_round_whose_only_bet_was_cancelled_is_closed_on_betwin(s):
    await s.bet("s")
    await s.call("s", "CancelBet", round=(await s.r.state()).round, seat=1, player="1001")
    await s.paid()
    assert await s.south.open_rounds()
    await s.bet("nw", 2)
    await s.finish("Ts 9d Kh 8c", "nw")
    await s.paid()
    assert not await s.south.open_rounds()


async def test_a_win_behind_a_parked_one_is_listed_as_owed(s):
    async def disable(call, fields, request):
        return answer(fields, "RS_ERROR_USER_DISABLED") if call is Operation.WIN else None

    async def parked():
        return list((await s.r.call("ListParkedTransfers")).transfers)

    s.north.hook = disable
    await s.bet("nw", 1)
    await s.bet("nw", 2, 500)
    await s.finish("Ts Td 9d Kh Kd 8c", "nw", "nw")
    [first] = await until(parked)
    assert [first.transfer.amount, *(it.amount for it in first.behind)] == [2000, 1000]
    s.north.hook = None
    await s.r.rule(resolve_transfer={"transfer": first.transfer.id, "settled_outside": True})
    await s.paid()
    assert [(it.transfer.amount, it.state) for it in s.events("transfer_outcome")] == [
        (2000, pb.TRANSFER_STATE_PARKED),
        (2000, pb.TRANSFER_STATE_SETTLED_OUTSIDE),
        (1000, pb.TRANSFER_STATE_TAKEN),
    ]


async def test_the_preview_says_that_an_erased_player_cannot_be_paid(s):
    await s.bet("nw")
    result = await s.finish("9s 9d 7h 8c", "nw")
    await s.paid()
    ruling = pb.Ruling(supervisor="sue", reason="seen", void_settled={"round": result.round})
    for erased in (False, True):
        lines = (await s.r.call("PreviewRuling", ruling=ruling)).effect.lines
        assert any("cannot be paid" in line for line in lines) == erased
        await s.call("nw", "ErasePlayer", player="1001")
    await s.r.rule(void_settled={"round": result.round})
    await until(lambda: s.events("transfer_parked"))
    assert [it.cause for it in s.events("transfer_parked")] == ["UNKNOWN_PLAYER"]


async def test_limits_and_blocks_hold_in_all_of_an_operators_gateways(s):
    async def refusal(gateway, amount):
        return reason_of(await refused(s.bet(gateway, 3, amount)))

    assert (await refusal("nw", 499), await refusal("other", 1000)) == ("OUTSIDE_LIMITS", "NO_WALLET")
    for wrong in ({"currency": "EURO"}, {"currency": "EUR", "max_bet": -1}):
        await refused(s.call("nw", "SetPlayerLimits", player="1001", limits=[wrong]))
    await s.call("nw", "SetPlayerLimits", player="1001", limits=[{"currency": "EUR", "max_bet": 600}])
    assert await refusal("na", 601) == "OUTSIDE_LIMITS"
    await s.call("na", "BlockPlayer", player="1001")
    bet = {"table": TABLE, "request_id": "b", "round": (await s.r.state()).round, "seat": 3, "player": "1001"}
    stream = s.call("nw", "StreamCommands")
    await stream.write(pb.StreamCommandsRequest(commands=[{"place_bet": bet | {"amount": 500}}]))
    assert (await stream.read()).answers[0].refusal.reason == pb.REASON_PLAYER_BLOCKED
    stream.cancel()
    assert await s.bet("s", 3, 601) == [601]
    await s.call("nw", "BlockPlayer", player="1001", unblock=True)
    assert await s.bet("nw", 4, 600) == [600]


async def test_an_operator_leaves_and_returns_with_no_restart_and_its_win_waits(s, tmp_path):
    await s.bet("s")
    await s.bet("nw", 2)
    stream = s.call("s", "WatchTable")
    await stream.read()
    await s.reload(tmp_path, {"north": s.operators["north"]})
    with pytest.raises(Exception, match="operator has been changed"):
        while await stream.read():
            pass
    await s.finish("Ts Td 9d Kh Kd 8c", "s", "nw")
    await until(lambda: [it.transfer.operator for it in s.r.service.node.store.outbox(TABLE)] == ["south"])
    await s.reload(tmp_path, s.operators)
    await s.paid()
    assert await s.cents() == (11_000, 11_000)
