"""A crowd at a real service: its money, its place in the index, and rulings on it afterwards."""

import asyncio
from contextlib import aclosing

import pytest

from cutcard import v1 as pb
from cutcard.audit.export.bundle import Selection
from cutcard.audit.export.selection import export
from cutcard.audit.verify.verifier import Known, verify_bundle, verify_store
from cutcard.client import Client, Refused
from cutcard.journal.positions import positions_of
from cutcard.journal.store import RoundQuery
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard.wallet.reference.server import ReferenceWallet
from tests.rig import TABLE, rig, until
from tests.table.game import nets, of

NAMES = [f"n{number}" for number in range(10)]
LIMITS = {"EUR": {"min_bet": 100, "max_bet": 5000, "max_tip": 500}}


async def stakes_confirmed(client):
    async def confirmed():
        positions = (await client.positions(TABLE, ["p1", *NAMES])).positions
        return all(w.state == pb.WAGER_STATE_CONFIRMED for each in positions for w in each.wagers)

    await until(confirmed)


async def play_round(r, client):
    """Seat 1 doubles and wins, with nine bets behind that follow and one that does not. n0 has seat 2 too."""
    round_id = (await r.due(pb.DUE_KIND_BETS)).round
    await client.place_bet(TABLE, round_id, 1, "p1", 1000)
    await client.place_bet(TABLE, round_id, 2, "n0", 100)
    for name in NAMES:
        await client.bet_behind(TABLE, round_id, 1, name, 500, follow_doubles=name != "n9")
    await stakes_confirmed(client)
    with pytest.raises(Refused, match="have a stake"):
        await client.erase_player("n5")
    await r.act("close_betting")
    await r.deal(r.reader, "6h Ts 9d 5c 7h 8s")
    await client.decide_ahead(TABLE, round_id, 2, "n0", pb.CHOICE_STAND)
    await client.decide(TABLE, (await r.state()).due.prompt, "p1", pb.CHOICE_DOUBLE)
    await r.due(pb.DUE_KIND_CARD)
    await r.deal(r.reader, "Td")
    await r.act("reveal")
    await r.act("end")
    await r.due(pb.DUE_KIND_BETS)
    return round_id


async def test_a_crowd_is_paid_found_amended_and_verified(tmp_path, monkeypatch):
    monkeypatch.setattr("cutcard.table.table.PAGE", 3)
    make_secret(secret := tmp_path / "wallet.secret")
    async with ReferenceWallet(secret, protocol="betwin", opening_balance=100) as wallet:
        config = {
            "wallet": {
                "protocol": "betwin",
                "url": wallet.url,
                "secret_file": str(secret),
                "timeout_ms": 30_000,
            },
            "defaults": {"rules": "classic", "limits": LIMITS},
        }
        async with rig(tmp_path, **config) as r, Client(r.service.address) as client:
            store = r.service.node.store
            for name in ("p1", *NAMES):
                await client.register_player(name, wallet_token="token")
            await r.open_table()
            await client.tip(TABLE, "n1", 50)
            first, second = await play_round(r, client), await play_round(r, client)

            for name in NAMES:
                (newest,) = store.rounds(RoundQuery(player=name, dealer="dealer-1"), 1)
                assert [newest, *store.rounds(RoundQuery(player=name), 5, newest)] == [
                    store.round(second),
                    store.round(first),
                ]
                assert [each.player for each in positions_of(store, newest, name)] == [name]
            assert not list(positions_of(store, newest, "nobody"))

            await r.rule(void_settled={"round": first, "player": "n2"})
            await r.rule(adjust_hand={"round": first, "seat": 1, "hand": 1, "percent": 100})
            await r.rule(void_settled={"round": first, "player": "n8"})
            assert {each.net for each in positions_of(store, store.round(first))} == {0}
            await until(lambda: not store.outbox(TABLE))
            cents = {name: await wallet.balance(name, "EUR") // 10**6 for name in ("p1", *NAMES)}
            assert cents == dict.fromkeys(NAMES, 11_000) | {"p1": 12_000, "n1": 10_950, "n9": 10_500}
            assert not await wallet.open_rounds()
            await r.call("ChangeShoe")
            await asyncio.to_thread(export, store, Selection(round=first), bundle := tmp_path / "round.jsonl")
    one_round = await asyncio.to_thread(verify_bundle, bundle, Known())
    # The crowd's stakes all came back, and so did seat 1's. Seat 2 pushed.
    assert not one_round.faults and one_round.tables[0].money["EUR"].house == 0
    verdict = await asyncio.to_thread(verify_store, str(tmp_path / "data"), Known())
    assert not verdict.faults


async def test_a_gateway_that_knows_only_seats_plays_beside_bets_behind(tmp_path):
    """It uses only the calls and events of the first release, and must see a round of one seat."""
    async with (
        rig(tmp_path, defaults={"rules": "classic"}) as r,
        Client(r.service.address, token=r.service.issue("old", pb.ROLE_GATEWAY)) as old,
        Client(r.service.address, token=r.service.issue("new", pb.ROLE_GATEWAY)) as new,
    ):
        round_id = await r.open_table()
        start = (await old.place_bet(TABLE, round_id, 1, "p1", 1000)).sequence
        await old.ready(TABLE, round_id, "p1")
        await new.bet_behind(TABLE, round_id, 1, "ann", 500)
        await r.act("close_betting")
        await r.deal(r.reader, "6h Ad 5c 8s")
        state = await old.table(TABLE)
        assert [(each.seat, len(each.wagers)) for each in state.seats] == [(1, 1)]
        assert [each.seat for each in state.due.offers] == [1]
        await old.answer_offer(TABLE, round_id, 1, "p1", pb.OFFER_DECLINE)
        await new.answer_offer(TABLE, round_id, 1, "ann", pb.OFFER_INSURANCE)
        await r.act("peek")
        await old.decide(TABLE, (await old.table(TABLE)).due.prompt, "p1", pb.CHOICE_DOUBLE)
        await r.deal(r.reader, "Td")
        await r.act("reveal")
        await r.act("end")
        events = []
        async with aclosing(old.updates(TABLE, start - 1)) as updates:
            while not of(events, "round_ended"):
                events += (await anext(updates)).events
    assert [(wager.player, wager.amount) for wager in of(events, "wager")] == [("p1", 1000)] * 2
    assert [each.offer for each in of(events, "offer_answered")] == [pb.OFFER_DECLINE]
    assert nets(events) == {1: 2000} and not of(events, "player_event")
