"""How many calls and streams one caller may have."""

from collections.abc import Iterator
from contextlib import contextmanager

from cutcard import v1 as pb
from cutcard.config.service import Security
from cutcard.refusal import Refused
from cutcard.runtime.rate_limit import Bucket


class Allowance:
    def __init__(self, security: Security) -> None:
        self._security = security
        self._calls = Bucket(security.calls_per_second, burst=security.calls_per_second)
        self._streams = 0

    def spend(self) -> None:
        """Counts one call, or one command of a stream."""
        if not self._calls.take():
            raise Refused(
                pb.REASON_LIMIT_EXCEEDED,
                f"this caller is over its limit of {self._security.calls_per_second} calls a second"
                " (security.calls_per_second)",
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
