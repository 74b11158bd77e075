from cutcard import v1 as pb
from cutcard.runtime.runner.retries import (
    KEEP_AT_LEAST,
    KEEP_AT_MOST,
    KEEP_FOR_EACH_PLAYER,
    KEEP_MS,
    Request,
    Requests,
)


def command(caller, kind, number, time_ms=0):
    given = {kind: {"request_id": str(number)}}
    return Request.of(pb.Input(caller=caller, sequence=number, time_ms=time_ms, command=given))


def remembered(times_ms):
    requests = Requests()
    for number, time_ms in enumerate(times_ms, 1):
        requests.remember(command("studio", "place_bet", number, time_ms), 7)
    return [number for number in range(1, len(times_ms) + 1) if requests.sequence_of(f"studio {number}")]


def test_an_id_is_kept_for_ten_minutes():
    assert remembered([0, 1] + [KEEP_MS + 1] * 500) == list(range(2, 503))


def test_a_busy_table_keeps_a_bounded_number():
    assert remembered([0] * (KEEP_AT_MOST + 5)) == list(range(6, KEEP_AT_MOST + 6))


def test_a_jump_of_the_clock_does_not_forget_the_latest():
    assert len(remembered([0] * 500 + [100 * KEEP_MS])) == KEEP_AT_LEAST


def test_one_callers_bets_push_out_neither_a_ruling_nor_another_callers_bet():
    requests = Requests()
    requests.remember(command("local", "rule", 1), 7)
    requests.remember(command("north", "place_bet", 2), 7)
    for number in range(3, 2 * KEEP_AT_MOST):
        requests.remember(command("local", "place_bet", number), 7)
    assert [requests.sequence_of(key) for key in ("local 1", "north 2", "local 3")] == [1, 2, None]


def test_a_crowds_ids_are_kept_for_their_round_and_the_next_however_long_those_take():
    requests, number = Requests(), 0
    for _ in range(3):
        requests.round_opened(number + 1)
        for number in range(number + 1, number + 5_001):  # noqa: B020
            requests.remember(command("north", "place_bet", number, number * KEEP_MS), 5_000)
    assert [bool(requests.sequence_of(f"north {n}")) for n in (5_000, 5_001, 15_000)] == [False, True, True]


def test_one_round_keeps_a_bounded_number():
    requests, most = Requests(), 100 * KEEP_FOR_EACH_PLAYER
    requests.round_opened(1)
    for number in range(1, most + 2):
        requests.remember(command("north", "place_bet", number), 100)
    assert [requests.sequence_of(f"north {number}") for number in (1, 2)] == [None, 2]
