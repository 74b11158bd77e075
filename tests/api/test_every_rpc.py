"""Every RPC succeeds against a real `cutcard serve` process, also under the systemd unit's filter.

A new RPC needs a function here with `@case("ItsName")`. Each case has a table of its own.
"""

import importlib
import pkgutil
from contextlib import AsyncExitStack

import aiohttp
import pytest
import pytest_asyncio

from cutcard import v1 as pb
from cutcard.api.rpc import rpc
from cutcard.sim.process import ServeProcess
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from cutcard_drivers.emulator import EmulatedReader
from tests.deploy.confinement import confined
from tests.rig import TABLE, Remote, kinds, until

IN_THE_PROTOS = {
    method.name: rpc(f"{service.full_name}/{method.name}")(None)
    for module in pkgutil.iter_modules(pb.__path__)
    if module.name.endswith("_pb2")
    for service in importlib.import_module(f"cutcard.v1.{module.name}").DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
CASES = {}


def case(*methods, reader=None):
    """`reader` is the table's in the config. Without it, `t.reader` is an emulator on the table's port."""

    def register(play):
        CASES[play.__name__.replace("_", "-")] = (play, set(methods), reader)
        return play

    return register


@case("GetCaller", "ListTables", "LocateTables", "GetTable")
async def looking(t):
    assert (await t.call("GetCaller")).role == pb.ROLE_LOCAL
    assert (await t.call("LocateTables", tables=[t.table, "elsewhere"])).tables == [t.table]
    assert {state.table for state in (await t.call("ListTables")).tables} == set(CASES)
    assert (await t.state()).table == t.table


@case("GetRules")
async def reading_the_rules(t):
    rules = await t.call("GetRules", table=t.table)
    assert (rules.table, round(rules.return_percent, 2)) == (t.table, 99.2)
    assert "returns 99.20%" in rules.paragraphs[-1]
    assert rules.side_bets[0].lines[0].text == "perfect pair pays 25:1, for one rank and one suit"


@case("WatchTable", "WatchTables")
async def watching(t):
    assert (await t.call("WatchTable", after_sequence=0).read()).update.sequence == 1
    several = t.call("WatchTables", cursors=[{"table": t.table, "after_sequence": 0}])
    assert (await several.read()).updates[0].sequence == 1


@case("WatchGame", "RegisterPlayers")
async def many_players(t):
    assert not (await t.call("RegisterPlayers", players=[{"player": "p7"}, {"player": "p8"}])).warnings
    game = t.call("WatchGame", cursors=[{"table": t.table, "after_sequence": 0}])
    assert "table_started" in kinds(pb.Update.FromString((await game.read()).updates[0].public))


@case("SignIn", "ChangeShoe", "SignOut")
async def a_shift(t):
    assert await t.open_table()
    assert "dealer_changed" in kinds((await t.call("SignOut")).update)


@case("TakeSeat", "LeaveSeat")
async def sitting(t):
    await t.open_table()
    for method in ("TakeSeat", "LeaveSeat"):
        assert "seat_changed" in kinds((await t.call(method, seat=2, player="p1")).update)


@case("PlaceBet", "CancelBet", "Ready")
async def betting(t):
    round_id = await t.open_table()
    await t.bet()
    assert "wager" in kinds((await t.call("CancelBet", round=round_id, seat=1, player="p1")).update)
    await t.bet()
    await t.call("Ready", round=round_id, player="p1")
    await t.due(pb.DUE_KIND_CARD)


@case("DecideAhead", "GetPositions", "Tip")
async def ahead_and_tips(t):
    round_id = await t.open_table()
    tip = (await t.call("Tip", player="p1", amount=50)).update.events[0].player_event.tip
    assert tip.wager.amount == 50
    await t.bet()
    await t.act("close_betting")
    await t.deal(t.reader, "Ts Ad 9h 8c")
    await t.call("DecideAhead", round=round_id, seat=1, player="p1", choice=pb.CHOICE_STAND)
    (position,) = (await t.call("GetPositions", players=["p1"])).positions
    assert (position.chosen, list(position.offers)) == (pb.CHOICE_STAND, [pb.OFFER_INSURANCE])


@case("AnswerOffer")
async def insurance(t):
    round_id = await t.open_table()
    await t.bet()
    await t.act("close_betting")
    await t.deal(t.reader, "Ts Ad Kh 8c")
    answer = await t.call("AnswerOffer", round=round_id, seat=1, player="p1", offer=pb.OFFER_DECLINE)
    assert "offer_answered" in kinds(answer.update)


@case("Act", "Decide", "SearchRounds", "GetRound", "GetProof", "GetReport", "GetHandHistory", "GetStatement")
async def a_round_and_its_audit(t):
    await t.open_table()
    result = await t.play_round(t.reader)
    assert len((await t.call("SearchRounds")).rounds) == 1
    assert (await t.call("GetRound", round=result.round)).steps
    await t.call("ChangeShoe")
    assert (await t.call("GetProof", round=result.round)).records
    assert (await t.call("GetReport")).rounds == 1
    assert (await t.call("GetHandHistory", player="p1")).rounds[0].result.round == result.round
    assert b'"signature"' in (await t.call("GetStatement", operator="north")).statement
    async with aiohttp.ClientSession(t.console, headers={"Origin": t.console}) as browser:
        page = await browser.post("/api/AuditService/GetReport", json={"table": t.table})
        assert int((await page.json())["rounds"]) == 1


@case("GetConsistencyProof")
async def a_log_that_has_grown(t):
    await t.open_table()
    await t.call("ChangeShoe")
    assert (await t.call("GetConsistencyProof", old_size=1)).hashes


@case("PreviewRuling", "Rule", "ListParkedTransfers", "ListRulings", "ListIncidents")
async def the_pit(t):
    await t.open_table()
    halt = pb.Ruling(supervisor="supervisor-1", reason="a check", halt={})
    assert (await t.call("PreviewRuling", ruling=halt)).effect.lines
    assert "halted" in kinds((await t.call("Rule", ruling=halt)).update)
    assert (await t.call("ListRulings")).options[0].ruling.HasField("resume")
    assert "halted" in kinds((await t.call("ListIncidents")).updates[-1])
    assert not (await t.call("ListParkedTransfers")).transfers


@case("RegisterPlayer", "GetBalance", "ErasePlayer")
async def an_account(t):
    await t.call("RegisterPlayer", player="p2", wallet_token="token")
    assert (await t.call("GetBalance", player="p2", currency="EUR")).balance > 0
    assert (await t.call("ErasePlayer", player="p2")).erased


@case("BlockPlayer", "SetPlayerLimits", "GetPlayerRestrictions")
async def a_restricted_player(t):
    await t.call("BlockPlayer", player="p9")
    await t.call("SetPlayerLimits", player="p9", limits=[{"currency": "eur", "max_bet": 500}])
    found = await t.call("GetPlayerRestrictions", player="p9")
    assert found.blocked and [(each.currency, each.max_bet) for each in found.limits] == [("EUR", 500)]


@case("StreamCommands")
async def a_gateway(t):
    await t.open_table()
    stream, sitting = (
        t.call("StreamCommands"),
        {"table": t.table, "request_id": "s", "seat": 1, "player": "p1"},
    )
    await stream.write(pb.StreamCommandsRequest(commands=[{"take_seat": sitting}]))
    assert "seat_changed" in kinds((await stream.read()).answers[0].update)


@case("Feed", reader="{agent = true}")
async def an_agent(t):
    stream = t.call("Feed")
    await stream.write(pb.FeedRequest(hello={"table": t.table, "stream": "spool-1"}))
    await stream.read()
    await stream.write(pb.FeedRequest(reads=[{"kind": pb.READ_KIND_CARD, "card": "As", "sequence": 1}]))
    while (await stream.read()).stored != 1:
        continue


@case("ListPracticeTables", "StartVisit", "KeepVisit", "Draw", "EndVisit", reader="{emulated = true}")
async def a_visit(t):
    await t.due(pb.DUE_KIND_BETS)
    visit = (await t.call("StartVisit", place=pb.PLACE_DEALER)).visit.id
    assert (
        pb.PracticeTable(table=t.table, taken=[pb.PLACE_DEALER])
        in (await t.call("ListPracticeTables")).tables
    )
    for method in ("KeepVisit", "Draw", "EndVisit"):
        await t.call(method, visit=visit)


class AtTable(Remote):
    """Sends to its own table what `Remote` would send to the usual one, and keeps its calls."""

    methods = IN_THE_PROTOS

    def __init__(self, serve, table, reader):
        super().__init__(serve.address)
        self.console, self.table, self.reader, self.called = serve.http, table, reader, set()

    def call(self, method, **fields):
        self.called.add(method)
        if "table" in self.methods[method].request_type.DESCRIPTOR.fields_by_name:
            fields["table"] = self.table if fields.get("table", TABLE) == TABLE else fields["table"]
        return super().call(method, **fields)

    async def bet(self, **fields):
        """Waits for the wallet too."""
        await super().bet(**fields)

        async def confirmed():
            wagers = [wager for seat in (await self.state()).seats for wager in seat.wagers]
            return wagers and all(wager.state == pb.WAGER_STATE_CONFIRMED for wager in wagers)

        await until(confirmed, "the debit")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=["unconfined", "systemd"])
async def served(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("serve")
    make_key(key := directory / "wallet.key")
    async with AsyncExitStack() as stack:
        wallet = await stack.enter_async_context(ReferenceWallet(key))
        config = f"""
            listen = "127.0.0.1:0"
            metrics = "off"
            http = "127.0.0.1:0"
            data = "data"
            simulated = true
            wallet = {{url = "{wallet.url}", key = "{key}"}}
            defaults.burn_cards = 0
            defaults.timers = {{betting_ms = 0, offers_ms = 0, decision_ms = 0, idle_seat_ms = 0}}
        """
        readers = {}
        for table, (_, _, reader) in CASES.items():
            if not reader:
                readers[table] = stack.enter_context(EmulatedReader("beetek"))
                reader = f'{{protocol = "beetek", port = "{readers[table].address}"}}'
            config += f"tables.{table}.reader = {reader}\n"
        config += "tables.ahead-and-tips.limits.EUR = {min_bet = 100, max_bet = 1000, max_tip = 100}\n"
        env = confined(directory) if request.param == "systemd" else None
        serve = await stack.enter_context(ServeProcess(config, directory, env=env)).start()
        async with Remote(serve.address) as remote:
            await remote.call("RegisterPlayer", player="p1", wallet_token="token")
        yield serve, readers
        assert await serve.stop() == 0


def test_every_rpc_has_a_case():
    assert {method for _, methods, _ in CASES.values() for method in methods} == set(IN_THE_PROTOS)


@pytest.mark.asyncio(loop_scope="module")
@pytest.mark.parametrize("table", CASES)
async def test_it_succeeds(served, table):
    (serve, readers), (play, methods, _) = served, CASES[table]
    async with AtTable(serve, table, readers.get(table)) as t:
        await play(t)
    assert t.called >= methods
