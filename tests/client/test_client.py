import asyncio
import socket
from contextlib import aclosing

import pytest

from cutcard import v1 as pb
from cutcard.api import subscription
from cutcard.client import Client, Refused, Tls, Unavailable
from cutcard.errors import CutcardError
from tests.client.relay import Relay
from tests.rig import TABLE, kinds, rig, until

both_ways = pytest.mark.parametrize("batched", [False, True], ids=["unary", "batched"])


@pytest.fixture
def dead_address():
    """Bound, so that nothing else can take it, and not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


async def shuffle_seat(client, times, table=TABLE):
    for _ in range(times):
        await client.take_seat(table, 1, "p1")
        await client.leave_seat(table, 1, "p1")


@both_ways
async def test_every_command_reaches_its_table(tmp_path, batched):
    async with rig(tmp_path) as r, Client(r.service.address, batched=batched) as client:
        assert "dealer_changed" in kinds(await client.sign_in(TABLE, "dealer-1"))
        assert "shoe_loaded" in kinds(await client.change_shoe(TABLE))
        round_id = (await client.table(TABLE)).round
        await client.take_seat(TABLE, 2, "p2")
        await client.place_bet(TABLE, round_id, 2, "p2", 500)
        await client.cancel_bet(TABLE, round_id, 2, "p2")
        await client.leave_seat(TABLE, 2, "p2")
        await client.place_bet(TABLE, round_id, 1, "p1", 1000, perfect_pairs=100, twenty_one_plus_three=200)
        assert "betting_closed" in kinds(await client.ready(TABLE, round_id, "p1"))
        await r.deal(r.reader, "Ts Ad Th 8c")
        await client.answer_offer(TABLE, round_id, 1, "p1", pb.OFFER_INSURANCE)
        await client.act(TABLE, round_id, pb.ACT_PEEK)
        await client.decide(TABLE, (await client.table(TABLE)).due.prompt, "p1", pb.CHOICE_STAND)
        await client.act(TABLE, round_id, pb.ACT_REVEAL)
        await client.act(TABLE, round_id, pb.ACT_END)
        # 20 beats 19, a mixed pair pays 6 to 1, and 21+3 and the insurance lose.
        assert (await client.table(TABLE)).last_result.seats[0].net == 1000 + 600 - 200 - 500
        assert "dealer_changed" in kinds(await client.sign_out(TABLE))
        pause = pb.Ruling(supervisor="s", reason="a break", pause=pb.Ruling.Simple())
        assert (await client.preview_ruling(TABLE, pause)).lines
        await client.rule(TABLE, pause)
        assert [state.status for state in await client.tables()] == [pb.TABLE_STATUS_PAUSED]
        await client.register_player("p1", name="A name")
        assert r.service.node.accounts.player("p1").name == "A name"
        assert await client.erase_player("p1")
        assert r.service.node.accounts.player("p1") is None


@both_ways
async def test_a_refusal_has_its_reason_and_stops_nothing_else(tmp_path, batched):
    async with rig(tmp_path) as r, Client(r.service.address, batched=batched) as client:
        round_id = await r.open_table()
        answers = await asyncio.gather(
            client.place_bet(TABLE, round_id, 1, "p1", 1),
            client.place_bet("nowhere", round_id, 1, "p1", 1000),
            client.place_bet(TABLE, round_id, 2, "p2", 1000),
            return_exceptions=True,
        )
        assert [each.reason for each in answers[:2]] == [pb.REASON_OUTSIDE_LIMITS, pb.REASON_UNKNOWN_TABLE]
        assert "wager" in kinds(answers[2])


@both_ways
async def test_a_command_whose_answer_was_lost_takes_effect_once(tmp_path, batched):
    async with (
        rig(tmp_path) as r,
        Relay(r.service.address) as relay,
        Client(relay.address, batched=batched) as client,
    ):
        await client.sign_in(TABLE, "dealer-1")
        relay.loses_replies = True
        change = asyncio.create_task(client.change_shoe(TABLE))
        first = await r.due(pb.DUE_KIND_BETS)
        relay.hang_up()
        assert (await change).sequence == first.sequence
        assert (await r.state()).shoe.shoe == first.shoe.shoe


@both_ways
async def test_a_command_that_took_effect_is_not_called_refused_when_its_retry_is(tmp_path, batched):
    async with (
        rig(tmp_path / "open") as r,
        rig(tmp_path / "locked", security={"tokens": True}) as locked,
        Relay(r.service.address) as relay,
        Client([relay.address, locked.service.address], batched=batched) as client,
    ):
        await client.sign_in(TABLE, "dealer-1")
        relay.loses_replies = True
        change = asyncio.create_task(client.change_shoe(TABLE, request_id="mine"))
        await r.due(pb.DUE_KIND_BETS)
        relay.hang_up()
        with pytest.raises(Unavailable, match="Bearer TOKEN") as raised:
            await change
    assert raised.value.request_id == "mine"


@both_ways
async def test_a_try_that_never_left_leaves_no_doubt(tmp_path, batched, dead_address):
    async with rig(tmp_path) as r, Client([dead_address, r.service.address], batched=batched) as client:
        with pytest.raises(Refused) as raised:
            await client.take_seat("nowhere", 1, "p1")
    assert raised.value.reason == pb.REASON_UNKNOWN_TABLE


async def test_a_command_is_not_called_refused_because_its_stream_was(tmp_path):
    async with rig(tmp_path) as r, Client(r.service.address, batched=True) as client:
        await client.sign_in(TABLE, "dealer-1")
        with pytest.raises(Unavailable, match="larger than max"):
            await client.take_seat(TABLE, 1, "p" * 1_100_000)


@both_ways
async def test_one_id_for_two_commands_is_refused_once(tmp_path, batched):
    async with rig(tmp_path) as r, Client(r.service.address, batched=batched) as client:
        seats = [client.take_seat(TABLE, seat, "p1", request_id="same") for seat in (1, 2)]
        answers = await asyncio.gather(*seats, return_exceptions=True)
        assert [each.reason for each in answers if isinstance(each, Refused)] == [pb.REASON_REQUEST_ID_REUSED]
        assert len((await r.state()).seats) == 1


async def test_more_commands_than_one_batch_holds_keep_their_order(tmp_path):
    async with rig(tmp_path) as r, Client(r.service.address, batched=True) as client:
        moves = [move(TABLE, 1, "p1") for _ in range(300) for move in (client.take_seat, client.leave_seat)]
        sequences = [update.sequence for update in await asyncio.gather(*moves)]
        assert sequences == list(range(sequences[0], sequences[0] + 600))


@both_ways
async def test_it_moves_on_to_a_node_that_answers(tmp_path, batched, dead_address):
    async with rig(tmp_path) as r, Client(f"{dead_address}, {r.service.address}", batched=batched) as client:
        assert "seat_changed" in kinds(await client.take_seat(TABLE, 1, "p1"))


@both_ways
async def test_giving_up_names_the_address_and_the_request_id(batched, dead_address):
    async with Client(dead_address, patience_s=0.05, batched=batched) as client:
        with pytest.raises(Unavailable, match=dead_address) as raised:
            await client.take_seat(TABLE, 1, "p1", request_id="mine")
    assert raised.value.request_id == "mine"


async def test_a_stream_has_no_gap_or_repeat_across_hang_ups_and_a_restart(tmp_path):
    tables, seen = {"bj1": {}, "bj2": {}}, {"bj1": [], "bj2": []}

    async def follow(client):
        async for batch in client.watch({"bj1": 0, "bj2": None}):
            for each in (*batch.states, *batch.updates):
                seen[each.table].append(each.sequence)

    async with Relay("") as relay, Client(relay.address) as client:
        following = None
        for _ in range(2):
            async with rig(tmp_path, tables=tables) as r, Client(r.service.address) as direct:
                relay.target = r.service.address
                following = following or asyncio.create_task(follow(client))
                await until(lambda: seen["bj2"])
                for _ in range(3):
                    await shuffle_seat(direct, 3, "bj1")
                    relay.loses_replies = True
                    await shuffle_seat(direct, 3, "bj2")
                    relay.hang_up()
                heads = {state.table: state.sequence for state in await direct.tables()}
                await until(lambda heads=heads: all(seen[table][-1:] == [heads[table]] for table in tables))
        following.cancel()
    assert seen["bj1"] == list(range(1, heads["bj1"] + 1))
    assert seen["bj2"] == list(range(seen["bj2"][0], heads["bj2"] + 1))


async def test_a_stream_that_is_cut_off_as_slow_resumes(tmp_path, monkeypatch):
    cut_off, cuts = subscription.Subscription._cut_off, []

    def cut_off_once(self, limit):
        monkeypatch.undo()
        cuts.append(cut_off(self, limit))

    monkeypatch.setattr(subscription, "MAX_BACKLOG", 0)
    monkeypatch.setattr(subscription.Subscription, "_cut_off", cut_off_once)
    async with (
        rig(tmp_path) as r,
        Client(r.service.address, batched=True) as client,
        aclosing(client.updates(TABLE, 0)) as updates,
    ):
        seen = [(await anext(updates)).sequence]
        moves = [move(TABLE, 1, "p1") for _ in range(50) for move in (client.take_seat, client.leave_seat)]
        last = (await asyncio.gather(*moves))[-1].sequence
        while seen[-1] < last:
            seen.append((await anext(updates)).sequence)
    assert cuts
    assert seen == list(range(1, last + 1))


async def test_a_stream_leaves_a_frozen_node(tmp_path):
    async with (
        rig(tmp_path) as r,
        Relay(r.service.address) as relay,
        Client([relay.address, r.service.address]) as client,
        aclosing(client.states(TABLE)) as states,
    ):
        assert not (await anext(states)).dealer
        relay.frozen = True
        await r.call("SignIn", dealer="dealer-1")
        assert (await anext(states)).dealer == "dealer-1"


async def test_a_refused_stream_is_not_retried(tmp_path):
    async with rig(tmp_path) as r, Client(r.service.address) as client:
        with pytest.raises(Refused) as raised:
            await anext(client.updates(TABLE, 10**6))
    assert raised.value.reason == pb.REASON_UNKNOWN_SEQUENCE


@both_ways
async def test_the_token_is_sent(tmp_path, batched):
    async with rig(tmp_path, security={"tokens": True}) as r:
        async with Client(
            r.service.address, r.service.issue("studio", pb.ROLE_GATEWAY), batched=batched
        ) as client:
            assert (await client.caller()).name == "studio"
            await client.take_seat(TABLE, 1, "p1")
        async with Client(r.service.address, batched=batched) as client:
            with pytest.raises(Refused) as raised:
                await client.take_seat(TABLE, 2, "p2")
        assert raised.value.reason == pb.REASON_BAD_TOKEN


def test_a_token_does_not_leave_the_computer_in_clear():
    # A client connects only when it is first used.
    with pytest.raises(CutcardError, match="in clear"):
        Client(["127.0.0.1:1", "cutcard.invalid:1"], "token")
    assert Client("cutcard.invalid:1", "token", Tls()).metadata
    assert Client("cutcard.invalid:1", "token", insecure=True).metadata


def test_bad_arguments_are_named(tmp_path):
    (junk := tmp_path / "junk.pem").write_text("not a certificate")
    for arguments, complaint in [
        (([],), "at least one"),
        (("localhost",), "HOST:PORT"),
        (("localhost:1", "two\nlines"), "token"),
        (("localhost:1", None, Tls(ca=junk)), "junk.pem"),
        (("localhost:1", None, Tls(ca=tmp_path / "absent.pem")), "No such file"),
        (("localhost:1", None, Tls(cert=junk)), "both or neither"),
    ]:
        with pytest.raises(CutcardError, match=complaint):
            Client(*arguments)
