"""What an auditor demands of the witnesses, and the rules that judge origins and times by it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutcard.audit.times import iso_time
from cutcard.audit.wrong import Wrong
from cutcard.journal.tlog.cosignatures import WitnessKey

DEFAULT_WITHIN_S = 300


@dataclass(frozen=True, slots=True)
class Demand:
    # Every one of them must have cosigned.
    witnesses: tuple[WitnessKey, ...]
    origins: frozenset[str]
    within_ms: int
    # The store is judged as of this time.
    as_of_ms: int
    # Spans of time in which it is known that nothing was cosigned.
    gaps: Sequence[tuple[int, int]] = ()

    def deadline_ms(self, made_ms: int) -> int:
        """When a record of that time must have been cosigned."""
        # A record from just before a gap had less than its time.
        for since_ms, until_ms in sorted(self.gaps):
            if since_ms - self.within_ms <= made_ms < until_ms:
                made_ms = until_ms
        return made_ms + self.within_ms

    def require_in_time(
        self, witness: WitnessKey, sequence: int, made_ms: int, cosigned_ms: int | None
    ) -> None:
        if cosigned_ms is None or cosigned_ms > self.deadline_ms(made_ms):
            when = "has not cosigned it" if cosigned_ms is None else f"cosigned it at {iso_time(cosigned_ms)}"
            raise Wrong(
                f"it is from {iso_time(made_ms)}, and {witness.name} {when}, which is not within"
                f" {self.within_ms // 1000} s: it may have been made or rewritten later."
                " If it is known why nothing was cosigned then, give --accept-gap",
                sequence,
            )

    def notes(self) -> list[str]:
        spans = (
            (f"from {iso_time(since_ms)} " * (since_ms > 0), iso_time(until_ms))
            for since_ms, until_ms in self.gaps
        )
        return [
            f"Records {since}up to {until} could have been rewritten until then." for since, until in spans
        ]
