"""What is played in the live stores. test_serving.py depends on how it ends."""

import asyncio
import itertools
import json
import shutil

from cutcard import v1 as pb
from cutcard.client import Refused
from cutcard.journal.store import BLOCK_RECORDS
from cutcard.table import PAGE
from tests.releases.freezing.studio import BLUE_DECK, PLAYERS, REPEAT_MS
from tests.releases.names import metrics_of
from tests.releases.running import WALLETS, outbox_holds, page, samples, until

# Long past, so that the stores are no older to a test next year than they are today.
FIRST_DAY, LAST_DAY = "2025-03-01", "2025-03-03"
# The store remembers an archive by its full path. This one holds wherever the folder is unpacked.
ARCHIVE = "/proc/self/cwd/archive"
# Enough for the last rounds of a table, which are not archived.
KEPT_RECORDS = 40
TIMED = """\
assume = ["peek", "reveal", "end"]
cut_card_after = 30
timers = { betting_ms = 1000, offers_ms = 200, decision_ms = 200, overdue_ms = 200, assumed_end_ms = 200, \
idle_seat_ms = 2000, video_lag_ms = 100 }

[tables.spare]
"""
CAREFUL = 'shuffler = "continuous"\nsecond_supervisor_for = ["correction", "key_card", "write_off"]'


def script_of_a_crowd():
    """A round with too many payouts for one record."""
    bets = {f"p{number}": 100 + number for number in range(PAGE + 2)}
    script = {"id": "a crowd", "rules": {"preset": "unlimited"}, "bets": bets, "play": "Ah 9d Ks 7c"}
    return json.dumps(script) + "\n"


async def play(studio, restored_data):
    async with studio.open(f"{FIRST_DAY}T18:00Z", "pit", "crowd") as (pit, crowd):
        await register(pit)
        await pit.new_shoe()
        studio.disputed = await mend_a_round(pit)
        await change_bets_and_propose(pit)
        await park_and_resolve(studio, pit)
        await bet_behind(pit)
        await enter_for_people(pit)
        await time_a_round(studio, pit)
        await shuffle_continuously(studio, pit)
        await fill_a_block(pit)
        await play_in_common(crowd)
        await pit.start("ann", 1000, "Th 9d")
        await outbox_holds(studio.service, 0)

    key, status, *_ = studio.run(
        "key show --data STORE",
        "witness status --data STORE --json",
        "token revoke former --data STORE",
        f"key rotate --data STORE {'--signing-key signing.key' * studio.on_postgres}",
        "key create --sealing store.key",
        "audit backup --data STORE --out earlier",
        f"audit restore --data earlier --out {restored_data}",
    )
    studio.write("first.pub", key)
    studio.data = restored_data
    shutil.rmtree(studio.path / "earlier")

    async with studio.open(f"{FIRST_DAY}T19:00Z", "pit") as (pit,):
        assert (await pit.seen()).halt.code == "restored"
        await pit.rule(void_round={})
        await release(studio, pit)
        await pit.new_shoe()
        await pit.start("bob", 1000, "Th 9d")
    # The clock has been set back.
    async with studio.open(f"{FIRST_DAY}T18:50Z", "pit", "bj1", staged="mismatch") as (pit, bj1):
        assert (await pit.seen()).halt.code == "replay_mismatch"
        await pit.rule(void_round={})
        await bj1.new_shoe()
        await pit.start("cat", 1000, "Th 9d")
        await outbox_holds(studio.service, 0)

    _, archived = studio.run(
        "key rotate --sealing-key store.key",
        f"audit archive --data STORE --to {ARCHIVE} --until {LAST_DAY} --json",
    )
    assert json.loads(archived)["blocks"], archived

    async with studio.open(f"{LAST_DAY}T12:00Z", "pit", "bj1", "crowd", staged="closing") as tables:
        await last_day(studio, *tables)
    tidy(studio, json.loads(status)["origin"])


async def register(table):
    for player in PLAYERS.keys() - {"stranger"}:
        details = {"name": player.title(), "wallet_user": player, "wallet_token": "test-only"}
        await table.gateway(player).register_player(player, **details)
    await table.gateway("eve").erase_player("eve")
    await table.gateway("jon").block_player("jon")
    await table.gateway("fay").set_player_limits("fay", [pb.Limits(currency="EUR", max_bet=2_000)])


async def mend_a_round(pit):
    """A wrong card, a doubled read and a missed one, and then a wrong payout. Gives the round."""
    reads = await pit.start("ann", 1000, "Th 9d 5c")
    await pit.act("call_supervisor")
    await pit.rule(correct_card={"read": reads[0], "card": "Kh"})
    await pit.rule(strike_card={"read": reads[2]})
    await pit.rule(insert_card={"before_read": reads[1], "card": "7d"})
    queued = await pit.deal("3c 4c Ts")
    await pit.rule(
        resume={"reads": dict(zip(queued, (pb.FATE_BURN, pb.FATE_STRIKE, pb.FATE_DEAL), strict=True))}
    )
    state = await pit.seen()
    done = {"table": "pit", "round": state.round, "act": pb.ACT_DONE, "order": state.due.orders[-1].sequence}
    await pit.dealer.send(pb.Command(act=done))
    result = await pit.finish("ann")
    await pit.rule(
        adjust={"round": result.round, "wager": result.seats[0].payouts[0].wager.id, "payout": 1250}
    )
    return result.round


async def change_bets_and_propose(pit):
    """Changed bets, a cancelled one, two that the wallet refuses, a keyed card, a void seat and proposals."""
    round, gateway = (await pit.due("bets")).round, pit.gateway("bob")
    await gateway.take_seat("pit", 2, "bob")
    await pit.bet(2, "bob", 400)
    await pit.bet(2, "bob", 500)
    await pit.bet(2, "bob", 700, currency="USD")
    await pit.bet(3, "cat", 300)
    await gateway.cancel_bet("pit", round, 3, "cat")
    await pit.bet(3, "cat", 2_000_000, currency="USD")
    await pit.bet(4, "stranger", 300)
    await pit.rule(free_seat={"seat": 3})
    await gateway.ready("pit", round, "bob")
    for player, amount in (("cat", 1), ("jon", 1000), ("fay", 2001)):
        try:
            await pit.bet(5, player, amount)
        except Refused:
            continue
        raise AssertionError(f"{player}'s bet was taken")
    await pit.start("ann", 6000, "Th 9h 9d Kc 7c")
    await pit.rule(key_card={"card": "8s"})
    await pit.rule(halt={})
    await pit.rule(void_seat={"seat": 2})
    await pit.rule(resume={})
    result = await pit.finish("ann")
    void = {"round": result.round}
    await pit.rule("sue", reject={"proposal": await pit.propose(void_settled=void)})
    await pit.rule(withdraw={"proposal": await pit.propose(void_settled=void)})
    # This one lapses.
    await pit.propose(adjust={**void, "wager": result.seats[0].payouts[0].wager.id, "payout": 0})
    await pit.rule("sue", approve={"proposal": await pit.propose(void_settled=void)})
    await gateway.leave_seat("pit", 2, "bob")


async def park_a_win(studio, table, player, protocol):
    """For a player who has 20 against 17, and is to decide."""
    await outbox_holds(studio.service, len(await table.pit.parked_transfers()))
    with studio.disabled(protocol):
        await table.finish(player)
        [parked] = await until(lambda: table.pit.parked_transfers(table.name), "a parked win")
    return parked.transfer.id


async def park_and_resolve(studio, pit):
    for settled_outside in (False, True):
        await pit.start("dan", 1000, "Js 9c Qh 8d")
        transfer = await park_a_win(studio, pit, "dan", "hub88")
        await pit.rule(resolve_transfer={"transfer": transfer, "settled_outside": settled_outside})
        await outbox_holds(studio.service, 0)
    await pit.act("cut_card", "keep_shoe", "cut_card")
    await pit.dealer.sign_out("pit")
    for status in ("pause", "open", "close", "open"):
        await pit.rule(**{status: {}})
    await pit.new_shoe()


async def bet_behind(pit):
    """Two operators' players behind a double, a decision ahead, a tip, and rulings on the crowd."""
    await pit.bet(2, "cat", 500)
    await pit.behind(1, "fay", 500)
    await pit.behind(1, "gus", 300, follow_doubles=False, follow_splits=False)
    await pit.behind(2, "dan", 200)
    await pit.behind(2, "hal", 200)
    await pit.behind(2, "ivy", 200)
    await pit.gateway("ivy").cancel_bet("pit", (await pit.seen()).round, 2, "ivy")
    await pit.start("ann", 1000, "6h Tc 9d 5c 6c 8s")
    await pit.stand_ahead(2, "cat")
    await pit.tip("ann", 100)
    await pit.decide(ann="double")
    await pit.deal("Td")
    result = await pit.finish()
    await pit.rule(void_settled={"round": result.round, "player": "south:gus"})
    await pit.rule(adjust_hand={"round": result.round, "seat": 2, "hand": 1, "percent": 100})
    await pit.gateway("cat").leave_seat("pit", 2, "cat")


async def enter_for_people(pit):
    """The dealer enters two bets in chips, and takes back an answer to the offers."""
    round = (await pit.due("bets")).round
    for seat in (5, 6):
        await pit.dealer.place_bet("pit", round, seat, "", 1500)
    await pit.act("close_betting")
    await pit.deal("Th 9h Ad Kc 9s 7s")
    await pit.dealer.answer_offer("pit", round, 5, "", pb.OFFER_INSURANCE)
    await pit.dealer.send(
        pb.Command(answer_offer={"table": "pit", "round": round, "seat": 5, "take_back": True})
    )
    await pit.dealer.answer_offer("pit", round, 6, "", pb.OFFER_DECLINE)
    await pit.act("close_offers", "peek")
    for _ in (5, 6):
        await pit.dealer.decide("pit", (await pit.due("decision")).prompt, "", pb.CHOICE_STAND)
    await pit.finish()


async def time_a_round(studio, pit):
    """Nobody acts but for a bet in chips: timers and assumed acts play the round."""
    await studio.reload(TIMED)
    state = await pit.seen(lambda state: state.settings.assume_end and state.round)
    await pit.dealer.place_bet("pit", state.round, 6, "", 1500)
    await pit.seen(lambda state: state.overdue)
    await pit.deal("Th Ad Kc 7s")
    await pit.seen(lambda now: now.last_result.round == state.round)
    await pit.gateway("cat").take_seat("pit", 7, "cat")
    await pit.seen(lambda state: not state.seats)


async def shuffle_continuously(studio, pit):
    """And a keyed card needs two supervisors."""
    await studio.reload(CAREFUL)
    await pit.seen(lambda state: state.settings.second_supervisor_for)
    await pit.new_shoe()
    await pit.start("ann", 1000, "Th 9d Kc")
    await pit.rule("sue", approve={"proposal": await pit.propose(key_card={"card": "8s"}), "card": "8s"})
    await pit.finish("ann")
    await studio.reload()
    await pit.seen(lambda state: not state.settings.second_supervisor_for)
    await pit.new_shoe()


async def fill_a_block(pit):
    """A tie after tie moves no money, so the balances do not depend on how many it takes."""
    ranks = itertools.cycle("9TJQK")
    while (await pit.seen()).sequence < BLOCK_RECORDS + KEPT_RECORDS:
        rank = next(ranks)
        await pit.start("ann", 1000, " ".join(rank + suit for suit in "hdcs"))
        await pit.finish("ann")


async def play_in_common(crowd):
    """Two rounds on a common hand with tagged cards, of which one repeats, one returns and one is foreign."""
    await crowd.new_shoe()
    await asyncio.gather(
        crowd.bet(0, "fay", 1000, side_bets={"hot_3": 100, "red": 101}),
        crowd.bet(0, "gus", 5000, currency="MBTC"),
        crowd.bet(0, "hal", 700),
        crowd.bet(0, "ivy", 300),
        crowd.bet(0, "bob", 500),
    )
    await crowd.act("close_betting")
    await crowd.deal("6h 9d 4d 8c")
    await asyncio.sleep(4 * REPEAT_MS / 1000)
    await crowd.deal("6h/0")
    await crowd.rule(halt={})
    await crowd.rule(void_seat={"player": "south:ivy"})
    await crowd.rule(resume={})
    await crowd.decide(fay="double", gus="hit", hal="stand", bob="hit")
    await crowd.deal("Ts")
    await crowd.tip("fay", 200)
    result = await crowd.finish("gus", "bob")
    await crowd.rule(void_settled={"round": result.round, "path": "S"})

    await crowd.bet(0, "hal", 700)
    await crowd.act("close_betting")
    for card in ("9d/0", f"Kh/{BLUE_DECK}"):
        await crowd.deal(card)
        await crowd.rule(resume={})
    await crowd.deal("Th Ac 9s Kd")
    await crowd.gateway("hal").answer_offer("crowd", (await crowd.seen()).round, 0, "hal", pb.OFFER_INSURANCE)
    await crowd.act("peek")
    await crowd.finish()


async def release(studio, table):
    """What is held since the restore."""
    for held in await until(table.pit.parked_transfers, "a held transfer"):
        await table.rule(resolve_transfer={"transfer": held.transfer.id})
    await outbox_holds(studio.service, 0)


async def last_day(studio, pit, bj1, crowd):
    """The first day is closed, and each table is left with something to finish."""

    async def closed():
        return samples(studio.service, "cutcard_gaming_day_overdue") == [0] * (3 - studio.on_postgres)

    await until(closed, "the gaming days to close")
    assert (await pit.seen()).halt.code == "reader_gap"
    await pit.rule(resume={})
    await pit.deal("7c 9s")
    await pit.finish("cat")
    # This round is in the archive, and its gaming day is closed.
    await pit.rule(void_settled={"round": studio.disputed})
    await release(studio, pit)
    await pit.start("ann", 6000, "Th 9d 6c 8s")
    await pit.propose(void_settled={"round": (await pit.finish("ann")).round})
    await pit.start("dan", 1000, "Js 9c Qh 8d")
    await park_a_win(studio, pit, "dan", "hub88")

    await crowd.new_shoe()
    await crowd.bet(0, "ivy", 1000)
    await crowd.act("close_betting")
    await crowd.deal("Js 9c Qh 8d")
    await park_a_win(studio, crowd, "ivy", "betwin")
    for player, amount in (("gus", 1000), ("hal", 500), ("dan", 300)):
        await crowd.bet(0, player, amount)
    await crowd.act("close_betting")
    await crowd.deal("Th 9d 4s 8c")
    await crowd.decide(gus="hit", hal="stand")

    await bj1.start("bob", 1001, "Ah 6c Qd 9h", twenty_one_plus_three=100)
    await bj1.finish()
    await bj1.bet(2, "bob", 505, request_id="bobs-bet")
    await bj1.bet(3, "cat", 700)
    await bj1.behind(1, "fay", 400)
    await bj1.start("ann", 1000, "8h Ah Th 6d 8d Kc 7c Ts", perfect_pairs=100)
    await bj1.stand_ahead(3, "cat")
    await bj1.decide(ann="split")
    await bj1.due("card")
    await outbox_holds(studio.service, 2)

    statement = "audit statement --token-file south-audit.token --server SERVER --out south.jsonl"
    studio.run(statement, server=studio.service.listen)
    # A test does not serve for the 30 s after which this one has a sample.
    metrics = metrics_of(page(studio.service.metrics, "/metrics")) - {"cutcard_gaming_day_overdue{operator}"}
    studio.write("metrics.json", json.dumps(sorted(metrics), indent=1))
    studio.stop()
    for card in ("3c", "Kh"):
        bj1.shoe.present(card)
    assert await asyncio.to_thread(bj1.shoe.wait_until_sent, 30)


def tidy(studio, first_origin):
    """Leaves what an auditor and the operators would hold."""
    key, status, _, north, south = studio.run(
        "key show --data STORE",
        "witness status --data STORE --json",
        "audit verify --data STORE --sealing-key store.key --save-checkpoint verified.txt",
        *(f"wallet statement --data {books}" for books, *_ in WALLETS.values()),
    )
    studio.write("latest.pub", key)
    studio.write("origins.txt", f"{first_origin}\n{json.loads(status)['origin']}")
    studio.write("statement.csv", north)
    studio.write("south.csv", south)
    for protocol, heard in studio.heard.items():
        studio.write(f"{protocol}.jsonl", "\n".join(map(json.dumps, heard)))
    (studio.path / "spool/pit.spool").unlink()
