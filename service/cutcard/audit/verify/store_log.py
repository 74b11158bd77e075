"""Checks the store log's hashes, signatures, origins and cosignatures, and sorts its entries by table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cutcard.audit.times import iso_time
from cutcard.audit.verify.chain import Trust
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.evidence import Evidence
from cutcard.audit.wrong import Wrong
from cutcard.journal.store import Damaged, LogEntry, Store
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.merkle import Frontier
from cutcard.journal.tlog.notes import Checkpoint, NoteError
from cutcard.journal.witnessing.entries import leaf_of, origin_of
from cutcard.journal.witnessing.proofs import frontier_at

_PAGE_ROWS = 1024


@dataclass(slots=True)
class LogVerdict:
    problem: str = ""
    unproven: list[str] = field(default_factory=list)
    # The last entry that is under a checkpoint from outside.
    outside_to: int = 0
    # The last checkpoint of the log that every demanded witness has cosigned, or cosigned a later one of.
    reached: str = ""


class StoreLogCheck:
    def __init__(self, store: Store, demand: Demand | None, accepted_losses: frozenset[str]) -> None:
        """The service may be writing: the log is checked as far as it goes now."""
        self._store = store
        self._demand = demand
        self._accepted_losses = accepted_losses
        self._verdict = LogVerdict()
        self._witnesses = demand.witnesses if demand else ()
        self._latest_ms: dict[WitnessKey, int] = {}
        # Each origin in turn, with its last entry.
        self._ends: dict[str, int] = {}
        self._first, self._size = 1, 0
        self._cosigned_at: dict[int, LogEntry] = {}
        try:
            self._size = last.place if (last := store.log.last()) else 0
        except Damaged as damage:
            self._verdict.problem = str(damage)

    def verify(
        self, trust: Trust, kept: Sequence[Checkpoint], evidence: Evidence, trusted_to: int = 0
    ) -> LogVerdict:
        """`kept` are checkpoints of the store log from outside, such as a witness's latest.

        One of them must be of the size `trusted_to`, if that is given. What is before it is passed over.
        """
        evidence.add_store_log(self._judged(trust, kept, trusted_to))
        if self._cosigned_at:
            self._verdict.reached = min(self._cosigned_at.values(), key=lambda each: each.place).checkpoint
        return self._verdict

    def _judged(
        self, trust: Trust, kept: Sequence[Checkpoint], trusted_to: int
    ) -> Iterator[tuple[LogEntry, dict[int, int]]]:
        try:
            if trusted_to:
                # Each witness's latest cosignature is needed, even if it is no new one.
                latest = (self._store.log.cosigned_to(str(witness)) for witness in self._witnesses)
                self._first = min([trusted_to, *(place for place in latest if place > 0)])
            unmet = {each for each in kept if self._first == 1 or each.size >= self._first}
            yield from self._walk(trust, unmet)
            if self._demand:
                self._check_origins(self._demand)
            self._check_unmet(unmet)
            if self._demand:
                self._check_fresh(self._demand)
        except (Wrong, Damaged) as wrong:
            self._verdict.problem = self._verdict.problem or str(wrong)

    def _walk(self, trust: Trust, unmet: set[Checkpoint]) -> Iterator[tuple[LogEntry, dict[int, int]]]:
        """Each entry, with the time at which each witness, by its number, cosigned the log at that size."""
        kept_at: dict[int, list[Checkpoint]] = {}
        for checkpoint in unmet:
            kept_at.setdefault(checkpoint.size, []).append(checkpoint)
        lines = [self._cosignatures(witness) for witness in self._witnesses]
        tree, origin = frontier_at(self._store, self._first - 1), ""
        for entry in self._store.log.entries(self._first, self._size):
            before, origin = origin, origin_of(trust.store, entry.lineage)
            if entry.place != tree.size + 1:
                raise Wrong(f"the store log has no entry {tree.size + 1}")
            if origin != before and origin in self._ends:
                raise Wrong(f"the store log goes back to an earlier origin at entry {entry.place}")
            self._ends[origin] = entry.place
            if tree.append(leaf_of(trust.store, entry)) != entry.peak:
                raise Wrong(f"entry {entry.place} of the store log does not match its hash")
            if entry.checkpoint or entry.place == self._size:
                _check_signed(entry, origin, tree, trust)
                self._verdict.reached = entry.checkpoint
            for checkpoint in kept_at.get(entry.place, ()):
                if (checkpoint.origin, checkpoint.root) == (origin, tree.root()):
                    unmet.remove(checkpoint)
                    self._verdict.outside_to = entry.place
            yield entry, self._cosigned(entry, [next(each) for each in lines])

    def _cosignatures(self, witness: WitnessKey) -> Iterator[str]:
        """The witness's line for each entry in turn, or ""."""
        due = self._first
        while page := self._store.log.cosignatures(str(witness), due, _PAGE_ROWS):
            for place, line in page:
                yield from ("" for _ in range(due, place))
                yield line
                due = place + 1
        while True:
            yield ""

    def _cosigned(self, entry: LogEntry, lines: list[str]) -> dict[int, int]:
        times = {}
        for number, (witness, line) in enumerate(zip(self._witnesses, lines, strict=True)):
            if not line:
                continue
            if (cosignature := witness.cosignature(entry.checkpoint + line)) is None:
                raise Wrong(f"the store log at entry {entry.place} is not what {witness.name} cosigned")
            times[number] = self._latest_ms[witness] = cosignature.time_ms
            self._cosigned_at[number] = entry
        return times

    def _check_origins(self, demand: Demand) -> None:
        origins = list(self._ends)
        # A walk that starts late does not meet the earlier origins.
        if self._first == 1 and (missing := sorted(demand.origins - set(origins))):
            has = f"its origin is {', then '.join(origins)}" if origins else "it has none"
            raise Wrong(f"the store does not have the store log {missing[0]}: {has}")
        for before, origin in zip(["", *origins], origins, strict=False):
            if origin not in demand.origins:
                link = f", which follows entry {self._ends[before]} of {before}" if before else ""
                raise Wrong(
                    f"the store log also has the origin {origin}{link}. A restore makes a new origin, and so"
                    f" could a rewrite. If the restore is known, add --origin {origin}"
                )
        self._verdict.unproven += [
            f"A restore ended {origin} at entry {self._ends[origin]}. Only a witness's latest checkpoint of"
            " that origin shows what it dropped."
            for origin in origins[:-1]
        ]

    def _check_unmet(self, unmet: set[Checkpoint]) -> None:
        now = self._store.info.lineage
        for kept in sorted(unmet, key=lambda checkpoint: checkpoint.size):
            lineage, end = kept.origin.rpartition("/")[2], self._ends.get(kept.origin, 0)
            covers = f"an outside checkpoint covers entry {kept.size} of {kept.origin}"
            if kept.size <= end:
                raise Wrong(f"{covers}, and the store log differs from it: it was rewritten")
            if lineage == now:
                raise Wrong(f"{covers}, which ends at {end}: entries were removed, or this is an older copy")
            if lineage not in self._accepted_losses:
                raise Wrong(
                    f"{covers}, which ends at {end}: a restore dropped entries."
                    f" If that loss is known, give --accept-loss {lineage}"
                )
            self._verdict.unproven.append(
                f"A restore dropped entries {end + 1} to {kept.size} of {kept.origin}."
            )

    def _check_fresh(self, demand: Demand) -> None:
        for witness in demand.witnesses:
            if (latest_ms := self._latest_ms.get(witness)) is None:
                raise Wrong(f"the store log has no cosignature by {witness}")
            if latest_ms < demand.as_of_ms - demand.within_ms:
                raise Wrong(
                    f"{witness.name} last cosigned the store log at {iso_time(latest_ms)}, so all that came"
                    " later may have been cut off. For a backup or a stopped store, give --as-of"
                )
        self._verdict.unproven.append(
            f"Records made after {iso_time(min(self._latest_ms.values()))}, when the store log was last"
            " cosigned, could have been removed unseen."
        )


def _check_signed(entry: LogEntry, origin: str, tree: Frontier, trust: Trust) -> None:
    try:
        signed = Checkpoint.parse(entry.checkpoint)
    except NoteError as error:
        raise Wrong(f"the store log's checkpoint at entry {entry.place} is damaged: {error}") from None
    if (signed.origin, signed.size, signed.root) != (origin, tree.size, tree.root()):
        raise Wrong(f"the store log up to entry {entry.place} is not what was signed")
    if not any(key.signed(signed.note) for key in trust.keys):
        raise Wrong(f"the store log's checkpoint at entry {entry.place} is not signed by a trusted key")
