"""Checks an operator's statement: the studio's signature, each round's checkpoint, and its sums."""

from collections.abc import Iterable

from google.protobuf.json_format import ParseDict, ParseError

from cutcard import v1 as pb
from cutcard.audit.export.bundle import read_header
from cutcard.audit.export.lines import Lines
from cutcard.audit.export.signed_statement import FORMAT, VERSION, signed_text
from cutcard.audit.progress import Progress
from cutcard.audit.verify.chain import trust_in
from cutcard.audit.verify.evidence import Evidence
from cutcard.audit.verify.money import post
from cutcard.audit.verify.verdict import Fault, TableVerdict
from cutcard.audit.wrong import Wrong
from cutcard.journal.tlog.notes import Checkpoint, NoteError, Origin, Verifier, split_note


def is_statement(lines: Lines) -> bool:
    return isinstance(lines.first, dict) and lines.first.get("format") == FORMAT


class StatementCheck:
    def __init__(self, lines: Lines, keys: Iterable[Verifier]) -> None:
        self.header = read_header(lines, FORMAT, VERSION)
        self.operator = str(lines.first.get("operator"))[:40]
        self.tables: dict[str, TableVerdict] = {}
        self._lines = lines
        self._trust = trust_in(self.header.store, self.header.keys, keys)
        self._unpaid = 0
        self._round: tuple[str, str] | None = None

    def verify(self, evidence: Evidence, progress: Progress) -> str:
        """What is wrong with the file as a whole; or "". A round's own fault goes to its table."""
        lines = self._lines
        try:
            while isinstance(fields := lines.peek(), dict) and "signature" not in fields:
                try:
                    stated = ParseDict(fields, pb.StatedRound(), ignore_unknown_fields=True)
                except (ParseError, ValueError, TypeError, OverflowError):
                    raise lines.damaged() from None
                lines.take()
                self._take(stated, evidence)
                progress(*lines.position())
            if not isinstance(fields, dict) or not isinstance(note := fields["signature"], str):
                raise lines.damaged()
            if not self._is_signed(note):
                raise Wrong("the statement is not signed by the studio's key")
            if split_note(note)[0] != signed_text(lines.checksum):
                raise Wrong("the statement has changed since it was signed")
            lines.require_end()
        except Wrong as wrong:
            return wrong.problem
        return ""

    @property
    def unproven(self) -> list[str]:
        part = self.header.selection.describe()
        notes = [
            "A statement is the studio's signed word. It has no records, so nothing was replayed, and only"
            " the studio's bundle can show that the checkpoints cover these very wagers.",
            f"It holds only the wagers of {self.operator}{f', and only {part}' * bool(part)}.",
        ]
        return notes + [f"The wallet had yet to take {self._unpaid:,} of its payments."] * bool(self._unpaid)

    def _is_signed(self, note: str) -> bool:
        return any(key.signed(note) for key in self._trust.keys)

    def _take(self, stated: pb.StatedRound, evidence: Evidence) -> None:
        table, result = self.tables.setdefault(stated.table, TableVerdict(stated.table)), stated.result
        goes_on, self._round = self._round == (stated.table, result.round), (stated.table, result.round)
        try:
            if not goes_on:
                self._check_checkpoint(stated, table, evidence)
            seats = [*result.seats, *result.positions]
            if any(seat.operator != self.operator for seat in seats):
                raise Wrong(f"round {result.round} has a wager of another operator")
            post(table, result.round, seats, 1)
        except Wrong as wrong:
            table.fault = table.fault or Fault(stated.table, result.last_sequence, wrong.problem)
        table.rounds += not goes_on
        unpaid = (pb.TRANSFER_STATE_OWED, pb.TRANSFER_STATE_PARKED)
        self._unpaid += sum(payment.state in unpaid for payment in stated.payments)

    def _check_checkpoint(self, stated: pb.StatedRound, table: TableVerdict, evidence: Evidence) -> None:
        about = f"the checkpoint of round {stated.result.round}"
        try:
            checkpoint = Checkpoint.parse(stated.checkpoint)
            origin = Origin.parse(checkpoint.origin)
        except NoteError as error:
            raise Wrong(f"{about} cannot be read: {error}") from None
        if not self._is_signed(checkpoint.note):
            raise Wrong(f"{about} is not signed by the studio's key")
        of_its_table = (origin.store, origin.table) == (self.header.store, stated.table)
        if not of_its_table or checkpoint.size < stated.result.last_sequence:
            raise Wrong(f"{about} does not cover it")
        kept = evidence.witnessed_roots(stated.table, checkpoint.size, origin.lineage)
        if kept - {checkpoint.root}:
            raise Wrong(f"{about} differs from the outside checkpoint: records were rewritten")
        table.checkpoints += 1
        table.signed_to = max(table.signed_to, checkpoint.size)
        table.witnessed_to = max(table.witnessed_to, checkpoint.size if kept else 0)
