import pytest

from cutcard.console.failure import Failure
from cutcard.console.sessions import IDLE_S, LIFETIME_S, MAX_SESSIONS_PER_TOKEN, Sessions


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


def test_an_idle_session_ends_even_if_a_page_keeps_calling():
    clock = Clock()
    sessions = Sessions(clock)
    session = sessions.begin("token")
    clock.now_s = IDLE_S - 1
    assert sessions.find(session.cookie) is session
    clock.now_s = IDLE_S
    assert sessions.find(session.cookie) is None
    assert session.ended.is_set()


def test_a_session_in_use_lasts_its_lifetime_and_no_longer():
    clock = Clock()
    sessions = Sessions(clock)
    session = sessions.begin("token")
    while sessions.find(session.cookie):
        sessions.touch(session)
        clock.now_s += 60
    assert clock.now_s == LIFETIME_S


def test_one_token_cannot_crowd_out_the_others():
    clock = Clock()
    sessions = Sessions(clock)
    other = sessions.begin("other")
    many = []
    for _ in range(MAX_SESSIONS_PER_TOKEN + 2):
        clock.now_s += 1
        many.append(sessions.begin("greedy"))
    assert [session for session in [other, *many] if not sessions.find(session.cookie)] == many[:2]


def test_a_full_console_refuses_a_sign_in_until_one_expires(monkeypatch):
    monkeypatch.setattr("cutcard.console.sessions.MAX_SESSIONS", 3)
    clock = Clock()
    sessions = Sessions(clock)
    for number in range(3):
        sessions.begin(f"token-{number}")
    with pytest.raises(Failure, match="limit of 3 sign-ins"):
        sessions.begin("late")
    clock.now_s = IDLE_S
    assert sessions.find(sessions.begin("late").cookie)


def test_a_session_prints_neither_its_token_nor_its_cookie():
    session = Sessions().begin("very-secret")
    assert "very-secret" not in repr(session)
    assert session.cookie not in repr(session)
