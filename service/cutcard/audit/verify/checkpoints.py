"""Holds one table's tree against the checkpoints that were kept outside the journal."""

from collections.abc import Iterator

from cutcard.audit.verify.chain import Mark
from cutcard.audit.verify.evidence import Witnessed
from cutcard.audit.verify.verdict import TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.journal.tlog.notes import Checkpoint, Origin


class Witness:
    """A checkpoint's signature is not checked: whoever gives it vouches for it, and a match needs none."""

    def __init__(
        self, checkpoints: Iterator[Witnessed], verdict: TableVerdict, accepted_losses: frozenset[str]
    ) -> None:
        self._checkpoints = checkpoints
        self._next = next(checkpoints, None)
        self._verdict = verdict
        self._accepted_losses = accepted_losses
        # By lineage: the first record that may be lost, and the last that is known to be.
        self._lost: dict[str, tuple[int, int]] = {}

    def take(self, tree: Mark) -> None:
        """Call it for each size that has one. Checkpoints from before the first are passed over."""
        while (kept := self._next) and kept.size <= tree.size:
            self._next = next(self._checkpoints, None)
            if kept.size == tree.size:
                self._compare(kept, tree.root, tree.lineage)

    def finish(self, size: int, lineage: str, *, whole: bool, head: Checkpoint | None = None) -> None:
        """`whole`: the log claims to have no records after these."""
        while kept := self._next:
            self._next = next(self._checkpoints, None)
            if head and kept.size == head.size:
                self._compare(kept, head.root, Origin.parse(head.origin).lineage)
            elif whole and not self._dropped_by_restore(kept, lineage, size + 1):
                ending = f"the log ends at record {size}" if size else "the table is missing"
                raise Wrong(
                    f"{ending}, but an outside checkpoint covers record {kept.size}: "
                    "records were removed, or this is an older copy",
                    size + 1,
                )
        self._verdict.unproven += [
            f"A restore dropped records of lineage {lineage}, from as early as {first} to {last} or later."
            for lineage, (first, last) in self._lost.items()
        ]

    def _compare(self, kept: Witnessed, root: bytes, lineage: str) -> None:
        since = self._verdict.witnessed_to + 1
        if kept.root == root:
            self._verdict.witnessed_to = kept.size
        elif not self._dropped_by_restore(kept, lineage, since):
            raise Wrong(
                f"records {since} to {kept.size} differ from the outside checkpoint: they were rewritten",
                since,
            )

    def _dropped_by_restore(self, kept: Witnessed, lineage: str, since: int) -> bool:
        if not lineage or kept.lineage == lineage:
            return False
        if kept.lineage not in self._accepted_losses:
            # Until the table next starts, only the store's unsigned word says that there was a restore.
            unsigned = self._verdict.lineage != lineage
            cause = (
                "records were removed, or dropped by a restore that no signed record of the table shows"
                if unsigned
                else "a restore dropped records"
            )
            raise Wrong(
                f"an outside checkpoint covers record {kept.size} of lineage {kept.lineage}, and this log "
                f"is in lineage {lineage} without it: {cause}. If that loss is known, "
                f"give --accept-loss {kept.lineage}",
                since,
            )
        self._lost[kept.lineage] = self._lost.get(kept.lineage, (since, 0))[0], kept.size
        return True
