"""A gateway's stream: the public game once, and its own players' events by player."""

import asyncio
import runpy
from pathlib import Path

from cutcard import v1 as pb
from cutcard.api import subscription
from cutcard.client import Client
from tests.crowd import COMMON, all_bet, all_decide, names
from tests.rig import TABLE, kinds, reason_of, refused, rig, until

ROOT = Path(__file__).parents[3]


def watch(r, token, after=0):
    return r.call("WatchGame", cursors=[{"table": TABLE, "after_sequence": after}], token=token)


async def to_the_end(stream):
    """The updates up to the end of a round."""
    updates = []
    while not any("round_ended" in kinds(pb.Update.FromString(each.public)) for each in updates):
        updates += (await stream.read()).updates
    stream.cancel()
    return updates


def by_player(updates):
    found = {}
    for own in (own for update in updates for own in update.players):
        found.setdefault(own.player, []).extend(own.events)
    return found


async def common_round(directory, north, south):
    """Everyone stands on 20 against 17. Gives each gateway's updates: as they came, and read again later."""
    async with rig(directory, defaults=COMMON) as r:
        tokens = {name: r.service.issue(name, pb.ROLE_GATEWAY) for name in ("north", "south")}
        crowds = {"north": north, "south": south}
        await r.open_table()
        live = [asyncio.create_task(to_the_end(watch(r, token))) for token in tokens.values()]
        await until(lambda: len(r.service.node.runner(TABLE).subscribers) == 2)
        for name, token in tokens.items():
            await all_bet(r, crowds[name], token)
        await r.act("close_betting")
        await r.deal(r.reader, "Ts 9d Kh 8c")
        for name, token in tokens.items():
            await all_decide(r, crowds[name], pb.CHOICE_STAND, token)
        await r.act("reveal")
        await r.act("end")
        return await asyncio.gather(*live), [await to_the_end(watch(r, token)) for token in tokens.values()]


async def test_every_gateway_gets_the_same_public_bytes_and_only_its_own_players(tmp_path):
    live, later = await common_round(tmp_path, ["ann", *names(300)], ["ann", "secret-bo"])
    north, south = live
    assert live == later
    assert [u.public for u in north if u.public] == [u.public for u in south if u.public]
    assert not any(name in u.public for u in north for name in (b"ann", b"p0001", b"secret", b"north"))
    assert not any(b"secret" in u.SerializeToString() or b"south" in u.SerializeToString() for u in north)
    assert (set(by_player(north)), set(by_player(south))) == ({"ann", *names(300)}, {"ann", "secret-bo"})
    for player, events in (*by_player(north).items(), *by_player(south).items()):
        assert [(e.player_event.player, e.player_event.WhichOneof("kind")) for e in events] == [
            (player, kind) for kind in ("wager", "chosen", "settled")
        ]
        assert events[-1].player_event.settled.net == 1000
    assert all(update.public or update.players for update in south)


async def test_the_public_game_does_not_grow_with_the_crowd(tmp_path):
    sizes = []
    for count in (2, 600):
        (tmp_path / str(count)).mkdir()
        (_, updates), _ = await common_round(tmp_path / str(count), names(count), ["bo"])
        sizes.append([len(update.public) for update in updates if update.public])
    few, many = sizes
    # A large round's end is two updates, and its counts take more bytes.
    assert len(many) <= len(few) + 1 and sum(many) < sum(few) + 200


async def test_a_seats_events_come_unnamed_to_all_and_named_to_its_player(tmp_path):
    async with rig(tmp_path, defaults={"rules": {"bet_behind": True}}) as r:
        token = r.service.issue("north", pb.ROLE_GATEWAY)
        await r.open_table()
        await r.bet(1, player="ann", token=token)
        await r.bet(2, player="cyril", token=token)
        await r.bet(1, player="bo", behind={}, token=token)
        await r.act("close_betting")
        await r.deal(r.reader, "Ts 9s 9d Kh Th 8c")
        for player in ("ann", "cyril"):
            await r.decide("stand", player, token=token)
        await r.act("reveal")
        await r.act("end")
        updates = await to_the_end(watch(r, token))
    own = by_player(updates)
    assert [e.WhichOneof("kind") for e in own["ann"]] == [
        "seat_changed",
        "wager",
        "round_decided",
        "round_ended",
    ]
    assert [(seat.player, seat.net) for seat in own["ann"][-1].round_ended.seats] == [
        ("ann", 1000),
        ("", 1000),
    ]
    assert own["bo"][-1].player_event.settled.net == 1000
    assert not any(name in update.public for update in updates for name in (b"ann", b"cyril"))


async def test_a_subscriber_is_cut_off_by_the_events_that_wait_for_it(tmp_path, monkeypatch):
    monkeypatch.setattr(subscription, "MAX_BACKLOG_EVENTS", 20)
    async with rig(tmp_path, defaults=COMMON) as r:
        await r.open_table()
        stream = r.call("WatchGame", cursors=[{"table": TABLE}])
        await stream.read()
        for player in names(30):
            await r.bet(0, player=player)
        await all_bet(r, names(500)[30:])
        heard = []

        async def read():
            while True:
                heard.extend((await stream.read()).updates)

        assert reason_of(await refused(read())) == "SLOW_SUBSCRIBER"
        assert len(by_player(heard)) >= 30


async def test_the_guides_gateway_plays_a_common_hand(tmp_path):
    example = ROOT / "examples" / "crowd_gateway.py"
    assert example.read_text() in (ROOT / "docs" / "crowds.md").read_text()
    gateway = runpy.run_path(str(example))
    async with rig(tmp_path, defaults=COMMON) as r, Client(r.service.address, batched=True) as client:
        await r.open_table()
        playing = asyncio.create_task(gateway["play_a_round"](client))

        async def all_have_bet():
            return (await r.state()).crowd.players == len(gateway["STANDS_ON"])

        await until(all_have_bet)
        await r.act("close_betting")
        await r.deal(r.reader, "Ts Ad 3h 7c")
        await r.due(pb.DUE_KIND_PEEK)
        await r.act("peek")
        for card in ("2d", "5d"):
            await r.due(pb.DUE_KIND_CARD)
            await r.deal(r.reader, card)
        await r.due(pb.DUE_KIND_REVEAL)
        await r.act("reveal")
        await r.act("end")
        nets = await playing
    # The dealer has 18. The players have 13, 15 or 20.
    assert nets == {player: 1000 if total > 15 else -1000 for player, total in gateway["STANDS_ON"].items()}
