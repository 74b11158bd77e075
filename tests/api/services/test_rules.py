"""A studio's own side bet on a real service: published, staked on, changed, verified, recalled, reported."""

import json
import tomllib

import pytest

from cutcard import v1 as pb
from cutcard.audit.recall.script import round_script
from cutcard.audit.reports.report import latest
from cutcard.audit.rounds import find, read_round
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.client import Client, Refused
from cutcard.journal.store import RoundQuery
from cutcard.sim.scripts import Offline, parse_line, play
from tests.config.test_side_bets import OWN
from tests.rig import TABLE, make_config, rig


def table_paying(odds):
    table = tomllib.loads(OWN)["tables"]["bj1"]
    table["side_bets"]["seeing_red"]["lines"][1]["pays"] = odds
    table["side_bets"]["bust_it"] = {}
    return table


async def red_pair(r, client):
    """The hand is bust, and the dealer draws only for `bust_it`."""
    stakes = {"seeing_red": 100, "BUST_IT": 200}
    await client.place_bet(TABLE, (await r.state()).round, 1, "p1", 1000, side_bets=stakes)
    await r.act("close_betting")
    await r.deal(r.reader, "8h 6s 8d Tc")
    await r.decide("hit")
    await r.deal(r.reader, "Ks")
    await r.act("reveal")
    await r.deal(r.reader, "9s")
    await r.act("end")
    return (await r.state()).last_result


async def test_rounds_keep_the_pay_table_that_they_were_played_under(tmp_path):
    async with rig(tmp_path, defaults=table_paying(10)) as r, Client(r.service.address) as client:
        await r.open_table()
        published = (await client.rules(TABLE)).side_bets[0]
        assert published.lines[1].text == "red pair pays 10:1, for one rank and only red cards"
        before = await red_pair(r, client)
        await r.service.reload(make_config(tmp_path, defaults=table_paying(8)), {TABLE: r.reader.address})
        after = await red_pair(r, client)
        changed = (await client.rules(TABLE)).side_bets[0]
        assert changed.lines[1].pays == "8:1"

        store = r.service.node.store
        for result, paid in ((before, 1100), (after, 900)):
            assert [(p.wager.side_bet, p.line, p.amount) for p in result.seats[0].payouts] == [
                ("", "", 0),
                ("seeing_red", "red pair", paid),
                ("bust_it", "bust with 3 cards", 400),
            ]
            script = round_script(store, read_round(store, find(store, result.round)))
            assert script["play"].endswith("Ks 9s") and list(script["pay_tables"]) == ["seeing_red"]
            assert not (await play(parse_line(json.dumps(script), 1), Offline())).failed
        assert not verify_store(r.service.config.data, Known()).faults

        [money] = latest(store, RoundQuery(), 10).currencies
        bust_it, red = money.side_bets
        assert (money.main_game.actual_percent, bust_it.actual_percent, red.actual_percent) == (0, 200, 1000)
        assert red.theoretical_percent == pytest.approx(
            (published.return_percent + changed.return_percent) / 2
        )


async def test_a_bad_side_stake_is_refused_with_its_cause(tmp_path):
    limited = {"side_bets": {"perfect_pairs": {}, "hot_3": {"limits": {"EUR": {"max": 500}}}}}
    async with rig(tmp_path, defaults=limited) as r, Client(r.service.address) as client:
        round = await r.open_table()
        for stakes, says in (
            ({"side_bets": {"hot_3": 501}}, "1.00 EUR to 5.00 EUR"),
            ({"side_bets": {"hot_3": -1}}, "1.00 EUR to 5.00 EUR"),
            ({"twenty_one_plus_three": 100}, "no side bet '21\\+3': it has perfect_pairs, hot_3"),
            ({"perfect_pairs": 100, "side_bets": {"perfect_pairs": 200}}, "given twice"),
            ({"side_bets": {"x" * 65: 100}}, "the limit is 64"),
            ({"side_bets": {str(number): 100 for number in range(33)}}, "the limit is 32"),
        ):
            with pytest.raises(Refused, match=says):
                await client.place_bet(TABLE, round, 1, "p1", 1000, **stakes)
        assert not any(seat.wagers for seat in (await r.state()).seats)


async def test_a_table_held_to_engine_1_journals_only_what_the_release_reads(tmp_path):
    async with rig(tmp_path, defaults={"engine": 1}) as r, Client(r.service.address) as client:
        round = await r.open_table()
        update = await client.place_bet(TABLE, round, 1, "p1", 1000, side_bets={"21+3": 100})
        record = pb.Record.FromString(r.service.node.store.row(TABLE, update.sequence).record)
        bet = record.input.command.place_bet
        assert (bet.twenty_one_plus_three, list(bet.side_bets)) == (100, [])
        with pytest.raises(Refused, match="no other side bet"):
            await client.place_bet(TABLE, round, 1, "p1", 1000, side_bets={"hot_3": 100})
        assert (await r.state()).sequence == update.sequence
