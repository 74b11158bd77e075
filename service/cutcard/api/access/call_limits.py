"""How many calls and streams one caller may have."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from cutcard import v1 as pb
from cutcard.config.service import Security
from cutcard.phrases import phrase
from cutcard.refusal import Refused
from cutcard.runtime.rate_limit import Bucket

# A full table's players all bet at the same moment, and then send nothing for a while.
_PLAYERS_BURST_S = 5
_CATCH_UPS_AT_ONCE = 2


class Allowance:
    def __init__(self, security: Security) -> None:
        self._security = security
        self._calls = Bucket(security.calls_per_second, burst=security.calls_per_second)
        self._for_players = Bucket(security.calls_per_second, _PLAYERS_BURST_S * security.calls_per_second)
        self._streams = 0
        # The commands, on all its streams, whose answers have not been sent.
        self.outstanding = 0
        # Held while a subscription reads the journal, on threads that the pit needs too.
        self.catching_up = asyncio.Semaphore(_CATCH_UPS_AT_ONCE)

    def spend(self, *, for_players: bool = False) -> None:
        """Counts one call or streamed command. Players' count apart, since all may share one caller."""
        if not (self._for_players if for_players else self._calls).take():
            raise Refused(
                pb.REASON_LIMIT_EXCEEDED,
                phrase("too-many-calls", most=self._security.calls_per_second),
            )

    @contextmanager
    def stream(self) -> Iterator[None]:
        if self._streams >= self._security.max_streams:
            raise Refused(
                pb.REASON_LIMIT_EXCEEDED,
                f"this caller has its limit of {self._security.max_streams} streams open"
                " (security.max_streams): WatchTables carries many tables in one",
            )
        self._streams += 1
        try:
            yield
        finally:
            self._streams -= 1
