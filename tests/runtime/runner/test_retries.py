from cutcard import v1 as pb
from cutcard.runtime.runner.retries import KEEP_AT_LEAST, KEEP_AT_MOST, KEEP_MS, Requests


def command(caller, kind, number, time_ms=0):
    return pb.Input(
        caller=caller, sequence=number, time_ms=time_ms, command={kind: {"request_id": str(number)}}
    )


def remembered(times_ms):
    requests = Requests()
    for number, time_ms in enumerate(times_ms, 1):
        requests.remember(command("studio", "place_bet", number, time_ms))
    return [number for number in range(1, len(times_ms) + 1) if requests.sequence_of(f"studio {number}")]


def test_an_id_is_kept_for_ten_minutes():
    assert remembered([0, 1] + [KEEP_MS + 1] * 500) == list(range(2, 503))


def test_a_busy_table_keeps_a_bounded_number():
    assert remembered([0] * (KEEP_AT_MOST + 5)) == list(range(6, KEEP_AT_MOST + 6))


def test_a_jump_of_the_clock_does_not_forget_the_latest():
    assert len(remembered([0] * 500 + [100 * KEEP_MS])) == KEEP_AT_LEAST


def test_one_callers_bets_push_out_neither_a_ruling_nor_another_callers_bet():
    requests = Requests()
    requests.remember(command("local", "rule", 1))
    requests.remember(command("north", "place_bet", 2))
    for number in range(3, 2 * KEEP_AT_MOST):
        requests.remember(command("local", "place_bet", number))
    assert [requests.sequence_of(key) for key in ("local 1", "north 2", "local 3")] == [1, 2, None]
