"""A crowd's inputs share records, its request ids last, and its payouts outlive a crash."""

import asyncio
from collections import Counter

import pytest

from cutcard import v1 as pb
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.journal.records import inputs_of
from cutcard.journal.store import StoreFailed
from cutcard.runtime.runner.retries import KEEP_AT_MOST
from cutcard.table import table
from cutcard.wallet import debits, line
from tests.crowd import COMMON, all_bet, all_decide, commands, names, records, together
from tests.rig import QUIET_TABLE, TABLE, kinds, rig, until
from tests.wallet.desk import PATIENT_MS, WatchedWallet, key_in


def verifies(directory):
    return not verify_store(str(directory / "data"), Known()).faults


def told(r, kind):
    events = (event.player_event for record in records(r) for event in record.events)
    return [getattr(event, kind) for event in events if event.HasField(kind)]


async def test_inputs_that_share_a_record_each_get_their_own_outcome(tmp_path):
    async with rig(tmp_path, defaults=COMMON) as r:
        bets = commands("place_bet", names(60), round=await r.open_table(), amount=1000)
        bets[30].place_bet.amount = 1
        answers = await together(r, bets)
        assert answers.pop(30).refusal.reason == pb.REASON_OUTSIDE_LIMITS
        assert [
            [e.player_event.player for e in it.update.events if e.HasField("player_event")] for it in answers
        ] == [[player] for player in names(60) if player != "p0030"]
        shared = [record for record in records(r) if record.input.HasField("batch")]
        assert shared and all("refused" not in kinds(record) for record in shared)
        for given, events in (each for record in shared for each in inputs_of(record)):
            assert (given.caller, events[0].player_event.player) == ("local", given.command.place_bet.player)
    assert verifies(tmp_path)


async def test_an_ordinary_table_keeps_a_record_for_each_input(tmp_path):
    async with rig(tmp_path) as r:
        bets = commands("place_bet", names(7), round=await r.open_table(), amount=1000)
        for seat, bet in enumerate(bets, 1):
            bet.place_bet.seat = seat
        assert len({answer.update.sequence for answer in await together(r, bets)}) == 7


async def test_every_id_of_a_round_is_answered_as_at_first_after_a_restart(tmp_path):
    async with rig(tmp_path, defaults=COMMON) as r:
        bets = commands("place_bet", names(KEEP_AT_MOST + 200), round=await r.open_table(), amount=1000)
        first = await together(r, bets)
        assert await together(r, bets[:200]) == first[:200]
    async with rig(tmp_path, defaults=COMMON) as r:
        head = (await r.state()).sequence
        assert await together(r, bets) == first
        bets[5].place_bet.amount = 2000
        assert (await together(r, bets[5:6]))[0].refusal.reason == pb.REASON_REQUEST_ID_REUSED
        assert (await r.state()).sequence == head


async def crowd_with_a_wallet(r, players):
    """They have all bet, and hold 11 against a 6 with a ten under it."""
    await r.open_table()
    await r.call("RegisterPlayers", players=[{"player": p, "wallet_token": "token"} for p in players])
    await all_bet(r, players)
    await r.act("close_betting")
    await r.due(pb.DUE_KIND_CARD)
    await r.deal(r.reader, "5h 6d 6s Tc")


@pytest.mark.parametrize("stored", [False, True], ids=["before-the-commit", "after-the-commit"])
@pytest.mark.parametrize("page", range(4))
async def test_a_crash_at_any_page_of_the_payouts_pays_everyone_once(tmp_path, monkeypatch, page, stored):
    monkeypatch.setattr(table, "PAGE", 4)
    players, key = names(14), key_in(tmp_path)
    async with WatchedWallet(key, opening_balance=100) as wallet:
        config = {
            "defaults": COMMON,
            "wallet": {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS},
        }
        async with rig(tmp_path, **config) as r:
            await crowd_with_a_wallet(r, players)
            await all_decide(r, players, pb.CHOICE_STAND)
            await r.act("reveal")
            await r.deal(r.reader, "Kd")
            store, pages = r.service.node.store, []
            commit = store.commit

            def crashing(batches, delivered):
                rows = (pb.Record.FromString(row.record) for batch in batches for row in batch.rows)
                pages.extend(it for it in rows if any(e.player_event.HasField("settled") for e in it.events))
                fenced = commit(batches, delivered) if stored or len(pages) <= page else set()
                if len(pages) > page:
                    raise StoreFailed("the power went")
                return fenced

            monkeypatch.setattr(store, "commit", crashing)
            await asyncio.gather(r.act("end"), return_exceptions=True)
            with pytest.raises(StoreFailed):
                await r.service.failed
            assert len(told(r, "settled")) == min(14, 4 * (page + stored))
        async with rig(tmp_path, **config) as r:
            if not (page or stored):
                await r.rule(resume={})
                await r.act("end")
            await r.due(pb.DUE_KIND_BETS)
            await until(lambda: not r.service.node.store.outbox(TABLE))
            assert Counter(result.player for result in told(r, "settled")) == Counter(players)
        assert {await wallet.balance(player, "EUR") for player in players} == {110 * 10**5}
    assert verifies(tmp_path)


@pytest.mark.parametrize(
    ("brisk", "state"), [(True, pb.WAGER_STATE_CONFIRMED), (False, pb.WAGER_STATE_FAILED)]
)
async def test_the_wallets_timer_waits_while_debits_are_confirmed_briskly(
    tmp_path, monkeypatch, brisk, state
):
    monkeypatch.setattr(line.Pace, "is_brisk", brisk)
    monkeypatch.setattr(debits, "MAX_AT_ONCE", 2)
    players, key, free = names(6), key_in(tmp_path), asyncio.Event()
    timers = QUIET_TABLE["timers"] | {"wallet_ms": PATIENT_MS, "follow_ms": 50, "decision_ms": 600_000}

    async def hold(*_):
        await free.wait()

    async with WatchedWallet(key) as wallet:
        config = {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}
        async with rig(tmp_path, defaults=COMMON | {"timers": timers}, wallet=config) as r:
            await crowd_with_a_wallet(r, players)
            wallet.hook = hold
            await all_decide(r, players, pb.CHOICE_DOUBLE)
            countdown = r.service.node.runner(TABLE)._countdown
            await until(lambda: countdown.left_ms == 0 if brisk else len(told(r, "wager")) == 4 * 6)
            # Long enough for a timer that was not put off to have rung.
            await asyncio.sleep(0.05)
            free.set()
            await until(lambda: len(told(r, "wager")) >= 4 * 6)
            assert [wager.state for wager in told(r, "wager")[-6:]] == [state] * 6
