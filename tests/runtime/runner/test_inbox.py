"""The order in which racing inputs reach a table."""

import pytest

from cutcard import v1 as pb
from cutcard.runtime.runner.inbox import RETRY_WINDOW_S, ROOM, SYNC_TIMEOUT_S, Inbox
from cutcard.runtime.runner.turns import Job, Party

GRACE_S = 0.25


class Race:
    """An inbox whose jobs have names. A job is early while its name is in `early`."""

    def __init__(self, *early, players=0):
        self.early = set(early)
        self.inbox = Inbox(GRACE_S, lambda job: job.key in self.early, lambda: players)

    def read(self, name, at=0.0):
        self.inbox.add_read(Job(pb.Input(), at, key=name))

    def other(self, name, at=0.0, lane=None, caller="studio", party=Party.PLAYERS):
        job = Job(pb.Input(caller=caller), at, key=name, lane=lane, party=party)
        assert self.inbox.has_room(job)
        self.inbox.add_other(job)

    def act(self, name, at=0.0, *, synced=True, lane=None):
        request = pb.ActRequest(act=pb.Act.Value(f"ACT_{name.upper()}"))
        job = Job(pb.Input(caller="studio", command=pb.Command(act=request)), at, key=name, lane=lane)
        self.inbox.add_act(job)
        if synced:
            self.inbox.synced(job, at)
        return job

    def timer(self, at=0.0):
        job = Job(pb.Input(), at, key="timer")
        self.inbox.set_timer(job)
        return job

    def taken(self, at=0.0):
        return [job.key for job in iter(lambda: self.inbox.next(at), None)]


def test_an_act_waits_for_the_reads_that_the_reader_still_holds():
    race = Race()
    peek = race.act("peek", synced=False)
    assert race.taken() == []
    race.read("hole card")
    race.inbox.synced(peek, 0.0)
    assert race.taken() == ["hole card", "peek"]


def test_an_early_card_lets_the_decision_that_makes_it_due_go_first():
    race = Race("card")
    race.read("card")
    race.read("next card")
    assert race.taken(0.2) == []
    race.other("hit", 0.2)
    assert race.taken(0.2) == ["hit"]
    race.early.clear()
    assert race.taken(0.2) == ["card", "next card"]


def test_an_early_card_is_judged_when_its_grace_ends():
    race = Race("card")
    race.read("card", 1.0)
    assert race.inbox.wake_at_s() == 1.0 + GRACE_S
    assert race.taken(1.0 + GRACE_S) == ["card"]
    assert race.inbox.wake_at_s() is None


def test_a_reveal_overtakes_the_early_card_that_it_makes_due_however_slow_its_sync():
    race = Race("card")
    race.read("card")
    reveal = race.act("reveal", 0.2, synced=False)
    assert race.taken(2.0) == []
    race.inbox.synced(reveal, 2.0)
    assert race.inbox.next(2.0).key == "reveal"


def test_end_never_overtakes_a_card_seen_before_it():
    race = Race("card")
    race.read("card")
    race.act("end", 0.1)
    assert race.taken(0.1) == []
    assert race.taken(GRACE_S) == ["card", "end"]


def test_an_early_act_waits_for_its_card():
    race = Race("end")
    race.act("end")
    assert race.taken(0.2) == []
    race.read("card", 0.2)
    assert race.taken(0.2) == ["card"]
    assert race.taken(GRACE_S) == ["end"]


def test_a_decision_that_has_arrived_beats_the_timer():
    race = Race()
    race.inbox.synced(race.timer(), 0.0)
    race.other("stand")
    assert race.taken() == ["stand", "timer"]


def test_a_card_seen_before_the_deadline_is_judged_before_the_timer():
    race = Race("card")
    race.read("card")
    race.inbox.synced(race.timer(0.1), 0.1)
    assert race.taken(0.1) == []
    assert race.taken(GRACE_S) == ["card", "timer"]


def test_a_card_seen_at_the_deadline_follows_the_timer():
    race = Race("card")
    timer = race.timer()
    race.read("card", 0.001)
    race.inbox.synced(timer, 0.002)
    assert race.taken(0.002) == ["timer"]


def test_cards_that_a_silent_reader_held_back_are_judged_before_the_timer():
    race = Race("card")
    timer = race.timer()
    assert race.taken(9.0) == []
    race.read("card", 10.0)
    race.inbox.synced(timer, 10.0)
    assert race.taken(10.0 + GRACE_S) == ["card", "timer"]


def test_one_lane_keeps_its_order_and_holds_up_no_other():
    race, lane = Race(), object()
    end = race.act("end", synced=False, lane=lane)
    race.other("bet", lane=lane)
    race.other("ruling")
    assert race.taken() == ["ruling"]
    race.inbox.synced(end, 0.0)
    assert race.taken() == ["end", "bet"]


def test_an_act_is_handed_back_when_the_reader_stays_silent():
    race = Race()
    race.act("peek", synced=False)
    assert race.inbox.wake_at_s() == SYNC_TIMEOUT_S
    assert race.inbox.stranded(SYNC_TIMEOUT_S - 0.1) == []
    assert [job.key for job in race.inbox.stranded(SYNC_TIMEOUT_S)] == ["peek"]
    assert len(race.inbox) == 0


def test_a_card_from_a_reader_that_is_back_waits_for_the_act_that_was_just_handed_back():
    race = Race("card")
    race.act("reveal", synced=False)
    assert race.inbox.stranded(SYNC_TIMEOUT_S)
    race.read("card", SYNC_TIMEOUT_S)
    assert race.taken(SYNC_TIMEOUT_S + GRACE_S) == []
    assert race.taken(SYNC_TIMEOUT_S + RETRY_WINDOW_S) == ["card"]


def test_only_what_came_before_a_deadline_goes_before_its_timer():
    race = Race()
    race.other("in time", 0.9)
    race.other("just in time", 1.0)
    timer = race.timer(1.0)
    race.other("late", 1.001, caller="another")
    assert race.taken(1.002) == ["in time", "just in time"]
    race.inbox.synced(timer, 1.003)
    race.act("close_betting", 1.003)
    assert race.taken(1.003) == ["timer", "late", "close_betting"]


def test_late_commands_do_not_wait_for_a_silent_reader():
    race = Race()
    race.timer()
    race.other("leave", 0.1)
    assert (race.taken(0.1), race.inbox.wake_at_s()) == ([], GRACE_S)
    assert (race.taken(GRACE_S), race.inbox.wake_at_s()) == (["leave"], None)


def test_later_commands_put_off_neither_an_act_nor_the_end_of_a_grace():
    race = Race("card")
    race.other("bet")
    race.act("close_betting", 0.1)
    race.read("card", 0.1)
    race.other("in the grace", 0.3)
    race.other("after it", 0.1 + GRACE_S + 0.001)
    assert race.taken(0.1 + GRACE_S + 0.002) == ["bet", "close_betting", "in the grace", "card", "after it"]


def test_a_ruling_has_its_turn_while_a_timer_waits_for_a_backlog():
    race = Race()
    for _ in range(1_000):
        race.other("bet")
    race.inbox.synced(race.timer(1.0), 1.0)
    race.other("ruling", 1.1, caller="maria", party=Party.PIT)
    assert race.taken(1.1) == ["bet", "ruling", *["bet"] * 999, "timer"]


def test_callers_take_turns_however_many_streams_each_has():
    race = Race()
    for lane in range(50):
        race.other("greedy", lane=lane, caller="greedy")
    race.other("modest", caller="modest")
    race.other("modest", caller="modest")
    assert race.taken()[:4] == ["greedy", "modest", "greedy", "modest"]


def test_a_full_line_leaves_room_for_other_callers_and_for_the_same_callers_pit_and_dealer():
    race = Race()
    for _ in range(ROOM[Party.PLAYERS]):
        race.other("bet")
    assert not race.inbox.has_room(Job(pb.Input(caller="studio"), 0.0, party=Party.PLAYERS))
    race.other("ruling", party=Party.PIT)
    race.other("sign in", party=Party.DEALER)
    race.other("other bet", caller="another")
    assert {race.inbox.next(0.0).key for _ in range(4)} == {"bet", "ruling", "sign in", "other bet"}
    race.other("bet")


@pytest.mark.parametrize(("players", "ahead"), [(7, 1_028), (20_000, 20_000)])
def test_a_timer_waits_for_a_full_tables_bets_and_not_for_more_than_its_players_could_send(players, ahead):
    race = Race(players=players)
    for _ in range(20_000):
        race.other("bet")
    race.other("stand", 0.9, caller="another")
    race.inbox.synced(race.timer(1.0), 1.0)
    assert race.taken(1.0) == ["bet", "stand", *["bet"] * (ahead - 1), "timer", *["bet"] * (20_000 - ahead)]


@pytest.mark.parametrize(("lane", "ahead"), [("the bets' lane", 2_000), (None, 1_000)])
def test_an_act_passes_a_long_backlog_unless_it_is_in_the_same_lane(lane, ahead):
    race = Race()
    for _ in range(2_000):
        race.other("bet", lane="the bets' lane")
    race.act("close_betting", lane=lane)
    assert race.taken().index("close_betting") == ahead
