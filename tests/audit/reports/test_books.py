"""The books of journals that are played straight into a store, by a clock that the test sets."""

import csv
import io
import json
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing, contextmanager
from datetime import date
from datetime import time as time_of_day

import pytest

from cutcard import v1 as pb
from cutcard.audit.reports.books import BooksQuery, latest_days
from cutcard.audit.times import parse_time
from cutcard.audit.verify.verifier import Known, verify_store
from cutcard.blackjack.rules.options import PRESETS
from cutcard.config.operators import Operator, Operators
from cutcard.journal.books.calendar import ONE_DAY, GamingDay
from cutcard.runtime import bookkeeper
from cutcard.runtime.ops.metrics import Metrics
from cutcard.sim.direct.history import Play, Scribe, open_history
from tests.audit.journals import adjust, amend, open_round, void_round
from tests.cli.in_process import run_here

HOUR_MS = 3_600_000
YEAR_MS = 365 * 24 * HOUR_MS
HELSINKI = GamingDay(time_of_day(6), "Europe/Helsinki")
FORMULA = '=HYPERLINK("x");1'
OWNERS = {"n:1": "north", "s:1": "south", FORMULA: ""}
AMOUNTS = ("turnover", "paid", "house", "voided")


class Table(Scribe):
    """Each of its players is another operator's."""

    def send(self, input):
        if player := input.command.place_bet.player:
            input.bettor.player, input.bettor.operator = player, OWNERS.get(player, "north")
        return super().send(input)


class Studio:
    def __init__(self, location, store, signer, monkeypatch, seed):
        self.location, self.store, self.signer = location, store, signer
        self.now_ms = parse_time("2026-03-01T12:00")
        monkeypatch.setattr(time, "time_ns", lambda: self.now_ms * 1_000_000)
        monkeypatch.setattr(bookkeeper, "WAIT_AFTER_START_S", 0)
        play = Play(
            seed, players=tuple(OWNERS), currencies=("EUR", "JPY"), careless=True, start_ms=self.now_ms
        )
        self.tables = [Table(store, signer, name, play) for name in ("t1", "t2")]

    @contextmanager
    def at(self, when=None, table=0):
        self.now_ms = parse_time(when) if when else self.now_ms
        scribe = self.tables[table]
        scribe._time_ms = max(scribe._time_ms, self.now_ms)
        yield scribe
        scribe.commit()
        self.now_ms = max(self.now_ms, scribe._time_ms)

    def play(self, when=None, table=0):
        with self.at(when, table) as scribe:
            scribe.play(1)
        return scribe.results[-1]

    def jump(self, by_ms):
        for scribe in self.tables:
            scribe._time_ms = self.now_ms + by_ms
            scribe.send(pb.Input(clock_jumped=pb.ClockJumped(from_ms=self.now_ms)))
            scribe.commit()
        self.now_ms += by_ms

    async def keep_books(self, when=None, north=HELSINKI):
        """As a node that has just been started."""
        self.now_ms = parse_time(when) if when else self.now_ms
        keeper = bookkeeper.Bookkeeper(self.store, self.signer, Metrics())
        named = [Operator("north", ("n",), gaming_day=north), Operator("south", ("s",))]
        await keeper.configure(Operators({each.name: each for each in named}))
        await keeper.look()

    def run(self, *flags):
        return run_here("audit", "report", "--data", self.location, *flags)

    def rows(self, section, *flags):
        done = self.run("--json", "--section", section, *flags)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)[section]

    def days(self, operator="north"):
        """Where each round's settlement is booked."""
        rows = self.rows("wagers", "--operator", operator)
        return {row["round"]: (row["gaming_day"], row["closed"]) for row in rows if not row["revision"]}


@contextmanager
def opened(location, tmp_path, monkeypatch, seed=1):
    with open_history(location, tmp_path / "key") as (store, signer):
        yield Studio(location, store, signer, monkeypatch, seed)


@pytest.fixture
async def s(tmp_path, monkeypatch):
    with opened(str(tmp_path / "data"), tmp_path, monkeypatch) as made:
        await made.keep_books()
        yield made


@pytest.mark.parametrize(
    ("calendar", "day", "ends", "hours"),
    [
        (HELSINKI, "2026-03-01", "2026-03-02T04:00", 24),
        (HELSINKI, "2026-03-28", "2026-03-29T03:00", 23),
        (HELSINKI, "2026-10-24", "2026-10-25T04:00", 25),
        (GamingDay(time_of_day(3, 30), "Europe/Helsinki"), "2026-03-28", "2026-03-29T01:30", 24),
        (GamingDay(time_of_day(3, 30), "Europe/Helsinki"), "2026-10-24", "2026-10-25T00:30", 24),
        (GamingDay(time_of_day(23, 59), "Etc/GMT+12"), "2026-03-01", "2026-03-03T11:59", 24),
        (GamingDay(time_of_day(0), "Pacific/Kiritimati"), "2026-03-01", "2026-03-01T10:00", 24),
    ],
)
def test_a_day_ends_when_the_next_starts_by_the_local_clock(calendar, day, ends, hours):
    day, end_ms = date.fromisoformat(day), parse_time(ends)
    assert calendar.end_ms(day) == end_ms == calendar.end_ms(day - ONE_DAY) + hours * HOUR_MS
    assert (calendar.at(end_ms - 1), calendar.at(end_ms)) == (day, day + ONE_DAY)


async def test_each_operator_has_its_own_days_and_a_ruling_is_booked_when_it_is_made(
    location, tmp_path, monkeypatch
):
    with opened(location, tmp_path, monkeypatch) as s:
        await s.keep_books()
        night = s.play("2026-03-02T02:00")
        await s.keep_books("2026-03-02T04:04")
        assert (s.days(), s.days("south")) == (
            {night.round: ("2026-03-01", False)},
            {night.round: ("2026-03-02", False)},
        )
        await s.keep_books("2026-03-02T04:06")
        [closed] = s.rows("books", "--operator", "north")
        seat = night.seats[0]
        assert (closed["closed"], closed["turnover"], closed["paid"]) == (True, seat.staked, seat.paid)
        with s.at("2026-03-05T12:00") as table:
            adjusted = adjust(table, night, 700)
        with s.at("2026-03-06T12:00") as table:
            amend(table, adjusted, void_settled=pb.Ruling.VoidSettled(round=night.round))
        first, second, third = s.rows("books", "--operator", "north")
        assert first == closed
        assert [second[name] for name in ("gaming_day", "rounds", *AMOUNTS)] == [
            "2026-03-05",
            0,
            0,
            700,
            -700,
            0,
        ]
        assert (second["amended_wagers"], second["house_by_rulings"]) == (1, -700)
        assert (third["turnover"], third["paid"], third["voided"]) == (
            -seat.staked,
            -seat.paid - 700,
            seat.staked,
        )
        assert s.rows("books", "--operator", "NORTH", "--since", "2026-03-05", "--until", "2026-03-06") == [
            second
        ]
        assert [row["gaming_day"] for row in s.rows("books", "--operator", "south")] == [
            "2026-03-02",
            "2026-03-06",
        ]
        report = latest_days(s.store, BooksQuery(), 1)
        assert [day.gaming_day[-1] for day in report.days] == ["6", "6", "6", "5", "2", "2"]
        assert report.truncated
    assert verify_store(location, Known()).ok


async def test_a_crowd_is_booked_to_its_operator_who_has_no_seat(s):
    crowd = tuple(f"n:c{number}" for number in range(5))
    play = Play(rules=PRESETS["classic"], players=("s:1",), crowd=crowd, start_ms=s.now_ms)
    table = Table(s.store, s.signer, "t3", play)
    table.play(3)
    totals = [total for result in table.results for total in result.crowd]
    [day] = s.rows("books", "--operator", "north")
    assert day["turnover"] == sum(total.staked for total in totals) > 0
    assert day["paid"] == sum(total.paid for total in totals)
    assert {row["behind"] for row in s.rows("wagers", "--operator", "north")} == {True}


async def test_a_void_round_is_no_turnover(s):
    with s.at() as table:
        open_round(table, "Ts 9s")
        staked = void_round(table).seats[0].staked
    [day] = s.rows("books", "--operator", "north")
    assert [day[name] for name in ("rounds", *AMOUNTS)] == [1, 0, 0, 0, staked]
    [money] = s.rows("money", "--operator", "north")
    assert (money["staked"], money["turnover"]) == (staked, 0)
    assert "turnover" not in s.rows("money")[0]


@pytest.mark.parametrize("error_ms", [YEAR_MS, -YEAR_MS, -30 * HOUR_MS, 10 * HOUR_MS])
async def test_a_wrong_clock_closes_no_day_and_its_rounds_are_booked_when_they_were_played(s, error_ms):
    first = s.play("2026-03-01T20:00")
    await s.keep_books("2026-03-02T20:00")
    second = s.play()
    s.jump(error_ms)
    wrong = s.play()
    await s.keep_books()
    s.now_ms += 10 * HOUR_MS
    s.jump(-error_ms)
    third = s.play()
    await s.keep_books("2026-03-03T22:00")
    rounds = [each.round for each in (first, second, wrong, third)]
    days = ["2026-03-01", "2026-03-02", "2026-03-02", "2026-03-03"]
    assert s.days() == dict(zip(rounds, zip(days, [True, False, False, False], strict=True), strict=True))
    await s.keep_books("2026-03-05T12:00")
    assert s.days() == {name: (day, True) for name, day in zip(rounds, days, strict=True)}


async def test_what_is_stamped_into_a_closed_day_is_booked_on_the_first_open_one(s):
    first = s.play("2026-03-01T20:00")
    await s.keep_books("2026-03-02T12:00")
    # No jump is journaled at a table that has been idle.
    late = s.play("2026-03-01T21:00", table=1)
    assert s.days() == {first.round: ("2026-03-01", True), late.round: ("2026-03-02", False)}


async def test_a_changed_gaming_day_leaves_the_closed_ones(s):
    first = s.play("2026-03-02T03:00")
    second = s.play("2026-03-02T05:00")
    await s.keep_books("2026-03-02T06:00")
    [closed, _] = s.rows("books", "--operator", "north")
    # By this calendar both rounds are of 1 March.
    await s.keep_books(north=GamingDay(time_of_day(6), "America/New_York"))
    third = s.play("2026-03-03T10:00")
    assert s.rows("books", "--operator", "north")[0] == closed
    assert s.rows("books", "--operator", "north")[1]["timezone"] == "America/New_York"
    assert s.days() == {first.round: ("2026-03-01", True)} | dict.fromkeys(
        (second.round, third.round), ("2026-03-02", False)
    )


@pytest.mark.parametrize("seed", range(2))
async def test_closed_days_never_change_and_all_days_add_up_to_the_rounds(tmp_path, monkeypatch, seed):
    chance, standing, closed, north = random.Random(seed), {}, [], HELSINKI
    with opened(str(tmp_path / "data"), tmp_path, monkeypatch, seed) as s:
        await s.keep_books()
        for step in range(30):
            s.now_ms += chance.choice([0, 1, 7, 30]) * HOUR_MS
            number = chance.randrange(2)
            match chance.choice(["play"] * 5 + ["rule"] * 3 + ["jump", "calendar"]):
                case "play":
                    result = s.play(table=number)
                    standing[number, result.round] = result
                case "rule" if live := [key for key, result in standing.items() if not result.void]:
                    key = chance.choice(live)
                    with s.at(table=key[0]) as table:
                        void = pb.Ruling.VoidSettled(round=key[1])
                        standing[key] = (
                            adjust(table, standing[key], 5)
                            if chance.random() < 0.6
                            else amend(table, standing[key], void_settled=void)
                        )
                case "jump":
                    s.jump(chance.choice([-40, -3, 3, 40, 9000]) * HOUR_MS)
                case "calendar":
                    zone = chance.choice(["Pacific/Kiritimati", "Etc/GMT+12", "Asia/Kolkata"])
                    north = GamingDay(time_of_day(chance.randrange(24)), zone)
            await s.keep_books(north=north)
            if step % 5 < 4:
                continue
            days = [day for day in latest_days(s.store, BooksQuery(), 10**6).days if day.closed]
            for operator in ("north", "south", "default"):
                before, now = ([day for day in each if day.operator == operator] for each in (closed, days))
                assert now[len(now) - len(before) :] == before
                assert len({day.gaming_day for day in now}) == len(now)
            closed = days
        assert len(closed) > 3
        expected = Counter()
        for seat in (seat for result in standing.values() for seat in result.seats):
            void = sum(each.wager.amount for each in seat.payouts if each.outcome == pb.OUTCOME_VOID)
            expected[seat.operator or "default", "turnover"] += seat.staked - void
            expected[seat.operator or "default", "house"] -= seat.net
        for section in ("books", "wagers", "money"):
            found = Counter()
            for row in s.rows(section, "--by", "operator"):
                found.update({(row["operator"], name): row[name] for name in ("turnover", "house")})
            assert found == expected, section
        keys = [(row["wager"], row["revision"]) for row in s.rows("wagers")]
        assert len(set(keys)) == len(keys)


async def test_the_csv_has_a_row_for_each_wager_and_a_name_stays_text(s):
    result = s.play()
    rows = list(csv.DictReader(io.StringIO(s.run("--section", "wagers", "--csv").stdout)))
    wagers = {payout.wager.id: payout for seat in result.seats for payout in seat.payouts}
    assert {row["wager"]: int(row["payout"]) for row in rows} == {n: p.amount for n, p in wagers.items()}
    assert len(rows) == len(wagers)
    assert {(row["operator"], row["player"], row["decimal_places"]) for row in rows} == {
        ("north", "n:1", "2"),
        ("south", "s:1", "0"),
        ("default", f"'{FORMULA}", "2"),
    }
    by_player = s.run("--by", "gaming-day", "--by", "player", "--csv", "--operator", "default").stdout
    assert [row["player"] for row in csv.DictReader(io.StringIO(by_player))] == [f"'{FORMULA}"]
    for flags in ([], ["--section", "wagers"], ["--section", "books", "--by", "player"]):
        own = s.run("--operator", "north", *flags).stdout
        assert "EUR" in own
        assert not any(other in own for other in ("south", "s:1", "JPY", FORMULA))
    other = s.play(table=1)
    assert {row["round"] for row in s.rows("wagers", "--table", "t2")} == {other.round}


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--operator west", "no operator 'west': it has default, north, south"),
        ("--operator north --section events", "--operator does not go with events"),
        ("--by gaming-day --section money", "is for the sections books and wagers"),
        ("--by gaming-day --by day", "the books go by gaming day"),
        ("--by gaming-day --since 2026-03-01T06:00", "give --since and --until as dates"),
    ],
)
async def test_bad_flags_are_explained(s, flags, complaint):
    done = s.run(*flags.split())
    assert done.returncode
    assert complaint in done.stderr


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE bookmarks SET body = replace(body, '06', '07') WHERE operator = 'north' AND place = 3",
        "UPDATE bookmarks SET place = 4 WHERE operator = 'north' AND place = 3",
        "DELETE FROM bookmarks WHERE operator = 'north' AND place = 2",
        "UPDATE bookmarks SET note = x'ff' WHERE operator = 'north' AND place = 3",
    ],
)
async def test_a_changed_bookmark_is_found_and_stops_no_other_operator(s, edit):
    played = s.play()
    await s.keep_books("2026-03-02T12:00")
    with closing(sqlite3.connect(f"{s.location}/journal.db")) as database, database:
        assert database.execute(edit).rowcount == 1
    assert "gaming days of operator 'north' are damaged" in s.run("--by", "gaming-day").stderr
    assert "are damaged" in str(verify_store(s.location, Known()).faults)
    later = s.play()
    await s.keep_books("2026-03-03T12:00")
    assert s.days("south") == {played.round: ("2026-03-01", True), later.round: ("2026-03-02", True)}


async def test_salvage_opens_the_days_that_lost_records(tmp_path, monkeypatch):
    data, out = str(tmp_path / "data"), str(tmp_path / "salvaged")
    with opened(data, tmp_path, monkeypatch) as s:
        await s.keep_books()
        kept = s.play()
        s.play("2026-03-02T12:00")
        await s.keep_books("2026-03-03T12:00")
    with closing(sqlite3.connect(f"{data}/journal.db")) as database, database:
        database.execute("DELETE FROM records WHERE tbl = 't1' AND sequence > ?", [kept.last_sequence])
    assert "lost records that a closed gaming day holds" in str(verify_store(data, Known()).faults)
    done = run_here("audit", "salvage", "--data", data, "--out", out)
    assert "The gaming days of north after 2026-03-01 are open again" in done.stdout, done.stderr
    s.location = out
    assert s.days() == {kept.round: ("2026-03-01", True)}


async def test_a_node_waits_after_its_start_and_after_a_jump_that_no_table_has_journaled(s, monkeypatch):
    played = s.play()
    metrics = Metrics()
    jumped = bookkeeper.Bookkeeper(s.store, s.signer, metrics)
    s.now_ms += 48 * HOUR_MS
    await jumped.look()
    assert metrics.registry.get_sample_value("cutcard_gaming_day_overdue", {"operator": "north"}) == 1
    monkeypatch.setattr(bookkeeper, "WAIT_AFTER_START_S", 600)
    await s.keep_books()
    assert s.days() == {played.round: ("2026-03-01", False)}
