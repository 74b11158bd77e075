"""The sums of a report, and how often its interval holds the truth."""

import random
import statistics
from contextlib import closing
from zoneinfo import ZoneInfo

import pytest

from cutcard import v1 as pb
from cutcard.audit.reports.report import Totals, latest, scan
from cutcard.audit.reports.totals import Takings
from cutcard.audit.rounds import search
from cutcard.audit.times import parse_time
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.journal.opening import open_store
from cutcard.journal.store import RoundQuery
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import open_round, step_until


def seat(bet, paid, *others):
    payouts = [pb.Payout(wager=pb.Wager(kind=pb.WAGER_KIND_BET, amount=bet), amount=paid), *others]
    return pb.SeatResult(
        payouts=payouts, staked=sum(p.wager.amount for p in payouts), paid=sum(p.amount for p in payouts)
    )


def totals_of(store, *by, **options):
    totals = Totals(store, by, **options)
    for ended in search(store, RoundQuery()):
        totals.add_money(ended)
        totals.add_work(ended)
    return totals


def test_return_is_on_opening_bets_with_no_side_bet_or_void_stake():
    double = pb.Payout(wager=pb.Wager(kind=pb.WAGER_KIND_DOUBLE, amount=100), amount=200)
    pair = pb.Payout(wager=pb.Wager(kind=pb.WAGER_KIND_PERFECT_PAIRS, amount=10), amount=260)
    void = seat(1000, 1000)
    void.payouts[0].outcome = pb.OUTCOME_VOID
    takings = Takings()
    takings.add([seat(100, 200, double, pair), void], 1.0)
    takings.add([seat(300, 0)], 2.0)
    assert (takings.rounds, takings.staked, takings.paid, takings.house) == (2, 1510, 1660, -150)
    assert takings.main_game() == pb.Return(actual_percent=75.0, theoretical_percent=98.25)


def test_with_level_stakes_the_interval_is_the_textbook_one():
    paid = random.Random(1).choices((0, 100, 200, 250), k=50)
    takings = Takings()
    for each in paid:
        takings.add([seat(100, each)], 0.5)
    found = takings.main_game()
    assert found.high_percent - statistics.mean(paid) == pytest.approx(
        1.96 * statistics.stdev(paid) / 50**0.5, 1e-4
    )


def test_the_interval_holds_the_truth_when_seats_win_together_and_stakes_vary():
    dice, held = random.Random(1), 0
    # Both seats win or lose as one, evenly.
    rounds = [[seat(bet, bet * paid)] * 2 for bet in (100, 200, 1000) for paid in (0, 2)]
    for _ in range(300):
        takings = Takings()
        for seats in dice.choices(rounds, k=100):
            takings.add(seats, 0.0)
        held += takings.main_game().low_percent <= 100 <= takings.main_game().high_percent
    assert 273 <= held <= 295


@pytest.mark.parametrize("by", [(), ("table",), ("day", "player"), ("dealer",)])
def test_any_breakdown_adds_up_to_what_verify_balanced(honest, by):
    with closing(open_store(str(honest.data))) as store:
        lines = totals_of(store, *by).money
    for currency, balance in verify_store(str(honest.data), Known()).money.items():
        own = [takings for line, takings in lines.items() if line[-1] == currency]
        assert (sum(t.staked for t in own), sum(t.paid for t in own)) == (balance.staked, balance.paid)
        assert sum(takings.amended_rounds for takings in own) == 1


def test_days_are_those_of_the_time_zone(honest):
    with closing(open_store(str(honest.data))) as store:
        assert {day for day, _ in totals_of(store, "day").money} == {"2026-01-01"}
        assert {day for day, _ in totals_of(store, "day", zone=ZoneInfo("America/Lima")).money} == {
            "2025-12-31"
        }
    assert (
        parse_time("2025-12-31 19:00", ZoneInfo("America/Lima"))
        == parse_time("2026-01-01t00:00z")
        == Play().start_ms
    )


def test_a_slip_is_its_own_dealers_and_an_assumed_act_is_unchecked(tmp_path):
    with open_history(str(tmp_path)) as (store, signer):
        scribe = Scribe(store, signer, "t1", Play(players=("p",), careless=True, assume_peek=True))
        step_until(scribe, pb.DUE_KIND_BETS)
        scribe.draw()
        scribe.change_shoe()
        open_round(scribe, "Ts Ad Kh 8c")
        scribe.act(pb.ACT_END)
        scribe.play(1)
        dealers = totals_of(store).dealers
    [result] = scribe.results
    assert (dealers["dealer-1"].rounds, dealers["dealer-1"].slips) == (0, {"early_draw": 1})
    work = dealers["dealer-2"]
    assert (work.rounds, work.slips, work.unchecked_acts) == (1, {"early_end": 1}, {"peek"})
    assert work.seconds_per_round == (result.ended_ms - result.started_ms) / 1000


def test_significant_events_are_starts_settings_halts_and_rulings(honest):
    with closing(open_store(str(honest.data))) as store:
        kinds = [event.kind for event in scan(store, RoundQuery(("t1",)), None)]
        late = list(scan(store, RoundQuery(("t1",), since_ms=honest.rounds[5].ended_ms), None))
    assert kinds[:2] == ["table_started", "settings_changed"]
    assert kinds.count("round_amended") == 2
    assert kinds.count("ruling_made") >= 4
    assert "supervisor rules to void settled stakes (simulated)" in late[0].text


def test_the_latest_rounds_end_with_their_total(honest):
    with closing(open_store(str(honest.data))) as store:
        report = latest(store, RoundQuery(("t1",)), 3)
        assert latest(store, RoundQuery(until_ms=1), 3) == pb.GetReportResponse()
    assert (report.rounds, report.truncated, report.first_ms) == (3, True, honest.rounds[-3].ended_ms)
    euro = report.currencies[0]
    assert euro.staked == sum(s.staked for r in honest.rounds[-3:] for s in r.seats if s.currency == "EUR")
    assert [point.rounds for point in euro.points] == [1, 2, 3]
    assert euro.points[-1].so_far == euro.main_game
