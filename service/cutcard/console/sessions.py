"""Who is signed in. A token stays in this process's memory: the browser holds only a random cookie."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cutcard import v1 as pb
from cutcard.console.failure import Failure
from cutcard.phrases import phrase

IDLE_S = 30 * 60
LIFETIME_S = 12 * 3600
MAX_SESSIONS = 2000
MAX_SESSIONS_PER_TOKEN = 20


@dataclass
class Session:
    token: str = field(repr=False)
    began_s: float
    active_s: float
    cookie: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    # Tabs share a cookie. Each call quotes the tag, so a tab that still shows the last dealer's
    # name cannot act as the next one.
    tag: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class Sessions:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._by_cookie: dict[str, Session] = {}

    def begin(self, token: str) -> Session:
        self.expire()
        same = [session for session in self._by_cookie.values() if session.token == token]
        if len(same) >= MAX_SESSIONS_PER_TOKEN:
            self.end(min(same, key=lambda session: session.active_s))
        if len(self._by_cookie) >= MAX_SESSIONS:
            raise Failure(429, pb.REASON_LIMIT_EXCEEDED, phrase("too-many-sign-ins", most=MAX_SESSIONS))
        session = Session(token, began_s=self._clock(), active_s=self._clock())
        self._by_cookie[session.cookie] = session
        return session

    def find(self, cookie: str) -> Session | None:
        session = self._by_cookie.get(cookie)
        if session and self.left_s(session) <= 0:
            self.end(session)
            return None
        return session

    def touch(self, session: Session) -> None:
        """A person is at the terminal. An open page that nobody uses does not count."""
        session.active_s = self._clock()

    def left_s(self, session: Session) -> float:
        return min(session.active_s + IDLE_S, session.began_s + LIFETIME_S) - self._clock()

    def end(self, session: Session) -> None:
        self._by_cookie.pop(session.cookie, None)
        session.ended.set()

    def expire(self) -> None:
        for session in [session for session in self._by_cookie.values() if self.left_s(session) <= 0]:
            self.end(session)
