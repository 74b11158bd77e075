"""A common table from the command line, and in the metrics and recall, at a real service."""

from cutcard.client import Client
from tests.cli.pit.test_table import keep_the_services_log_out_of_the_output, rule, run  # noqa: F401
from tests.rig import TABLE, rig

CHOICES = {"ann": "hit", "bo": "stand", "cy": "stand", "di": "stand"}
LIMITS = {"EUR": {"min_bet": 100, "max_bet": 5000, "max_tip": 500}}


async def test_a_common_hand_is_shown_counted_and_ruled_on(tmp_path, monkeypatch):
    monkeypatch.setattr("cutcard.cli.pit.rulings._MOST_PLAYERS_LISTED", 1)
    table = {"rules": "unlimited", "limits": LIMITS}
    async with rig(tmp_path, defaults=table) as r, Client(r.service.address) as client:
        await r.open_table()
        for player in CHOICES:
            await r.bet(0, 1000, player)
        await client.tip(TABLE, "ann", 200)
        await r.act("close_betting")
        await r.deal(r.reader, "Th 9d 4s 8c")
        assert "4 players, 40.00 EUR, 4 deciding" in await run(r, "show", TABLE)
        for player, choice in CHOICES.items():
            await r.decide(choice, player)
        await r.deal(r.reader, "6h")
        shown = " ".join((await run(r, "show", TABLE)).split())
        assert "14 3 players" in shown
        assert "▶ H" in shown

        await rule(r, "halt")
        await rule(r, "void-seat", "--player", "di")
        await rule(r, "resume")
        await r.decide("stand", "ann")
        await r.act("reveal")
        await r.act("end")
        round_id = (await r.state()).last_result.round
        samples = await r.metrics()
        assert "bo nets" not in await rule(r, "adjust-hand", round_id, 100, "--path", "s")
        assert "ann nets 0.00 EUR" in await rule(r, "void-settled", round_id, "--player", "ann")
        assert "4 on the common hand: staked 40.00 EUR, paid 40.00 EUR" in await run(r, "show", TABLE)

        told = await r.call("GetRound", round=round_id, player="bo")
        assert [(each.player, each.net) for each in told.result.positions] == [("bo", 0)]
        assert told.check.verified
    assert samples[f"cutcard_table_players{{table={TABLE}}}"] == 4
    assert samples["cutcard_decisions_total{choice=stand}"] == 4
    money = [samples[f"cutcard_{name}_total{{currency=EUR}}"] for name in ("stakes", "payouts", "tipped")]
    assert money == [4000, 3000, 200]
