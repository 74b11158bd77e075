from cutcard.runtime.runner.retries import KEEP_AT_LEAST, KEEP_AT_MOST, KEEP_MS, Requests


def remembered(times_ms):
    requests = Requests()
    for number, time_ms in enumerate(times_ms, 1):
        requests.remember(str(number), number, time_ms)
    return [number for number in range(1, len(times_ms) + 1) if requests.sequence_of(str(number))]


def test_an_id_is_kept_for_ten_minutes():
    assert remembered([0, 1] + [KEEP_MS + 1] * 500) == list(range(2, 503))


def test_a_busy_table_keeps_a_bounded_number():
    assert remembered([0] * (KEEP_AT_MOST + 5)) == list(range(6, KEEP_AT_MOST + 6))


def test_a_jump_of_the_clock_does_not_forget_the_latest():
    assert len(remembered([0] * 500 + [100 * KEEP_MS])) == KEEP_AT_LEAST
