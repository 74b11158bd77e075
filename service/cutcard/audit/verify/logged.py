"""Holds one table's tree against the store log's entries, and its signed records against their deadlines."""

from collections.abc import Iterator

from cutcard.audit.verify.chain import Mark
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.evidence import Logged
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.audit.wrong import Wrong


class LoggedCheck:
    def __init__(
        self,
        entries: Iterator[Logged],
        verdict: TableVerdict,
        demand: Demand | None,
        lineage: str,
        accepted_losses: frozenset[str],
        outside_to: int,
        logged_to: int,
    ) -> None:
        """`lineage` is the store's. `outside_to` is the last entry that an outside checkpoint covers.

        The records up to `logged_to` were held against their deadlines by an earlier run.
        """
        self._logged_to = logged_to
        if demand:
            verdict.cosigned_to = logged_to
        self._entries = entries
        self._next = next(entries, None)
        self._verdict = verdict
        self._demand = demand
        self._lineage = lineage
        self._accepted_losses = accepted_losses
        self._outside_to = outside_to
        self._matched_to = 0
        self._lost: dict[str, int] = {}
        # For each witness, the time and number of the oldest signed record that it has not yet cosigned.
        self._waiting: dict[int, tuple[int, int]] = {}

    def take(self, tree: Mark, *, signed: bool) -> None:
        """Call it for each signed record, and for each size that has an entry."""
        if signed and self._demand and tree.size > self._logged_to:
            made = tree.time_ms, tree.size
            for number in range(len(self._demand.witnesses)):
                self._waiting[number] = min(self._waiting.get(number, made), made)
        while (entry := self._next) and entry.size <= tree.size:
            self._next = next(self._entries, None)
            if (entry.size, entry.root) == (tree.size, tree.root):
                self._match(entry)
            else:
                since = self._matched_to + 1
                problem = f"records {since} to {entry.size} differ from entry {entry.place} of the store log"
                self._miss(entry, f"{problem}: they were rewritten", since)

    def finish(self, size: int) -> None:
        while entry := self._next:
            self._next = next(self._entries, None)
            ending = f"the log ends at record {size}" if size else "the table is missing"
            problem = f"{ending}, but entry {entry.place} of the store log covers record {entry.size}"
            self._miss(entry, f"{problem}: records were removed", size + 1)
        self._verdict.unproven += [
            f"A restore dropped records of lineage {lineage} that the store log covers, up to {last}."
            for lineage, last in self._lost.items()
        ]
        if self._demand and self._waiting:
            for number, (made_ms, sequence) in self._waiting.items():
                if self._demand.deadline_ms(made_ms) < self._demand.as_of_ms:
                    self._demand.require_in_time(self._demand.witnesses[number], sequence, made_ms, None)
            self._verdict.unproven.append(
                f"The records after {self._verdict.cosigned_to} are too recent to have to be cosigned, "
                "so the key's holder could have rewritten them."
            )

    def _match(self, entry: Logged) -> None:
        self._matched_to = entry.size
        if entry.place <= self._outside_to:
            self._verdict.witnessed_to = entry.size
        if self._demand:
            for number, cosigned_ms in enumerate(entry.cosigned_ms):
                if cosigned_ms is not None and number in self._waiting:
                    made_ms, sequence = self._waiting.pop(number)
                    self._demand.require_in_time(
                        self._demand.witnesses[number], sequence, made_ms, cosigned_ms
                    )
            if not self._waiting:
                self._verdict.cosigned_to = max(entry.size, self._logged_to)

    def _miss(self, entry: Logged, problem: str, since: int) -> None:
        if entry.lineage == self._lineage:
            raise Wrong(problem, since)
        if self._demand and entry.lineage not in self._accepted_losses:
            way_out = f"If that loss is known, give --accept-loss {entry.lineage}"
            raise Wrong(f"{problem}, or dropped by a restore. {way_out}", since)
        self._lost[entry.lineage] = entry.size
