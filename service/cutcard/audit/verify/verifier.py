"""Verifies a whole store or bundle, and says what that did not prove."""

import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cutcard.audit.export.bundle import BundleReader
from cutcard.audit.export.lines import Lines
from cutcard.audit.progress import Progress, no_progress
from cutcard.audit.segment import Segment
from cutcard.audit.verify.bundle_header import broken_claim, extent, left_out
from cutcard.audit.verify.chain import key_list_problem, trust_in
from cutcard.audit.verify.cutting import Read, bundle_pieces
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.evidence import Evidence, Sorted
from cutcard.audit.verify.piece import Piece
from cutcard.audit.verify.segment_check import Outside, SegmentCheck
from cutcard.audit.verify.signed_statement import StatementCheck, is_statement
from cutcard.audit.verify.store_log import StoreLogCheck
from cutcard.audit.verify.stored_tables import check_tables
from cutcard.audit.verify.trusted import Trusted
from cutcard.audit.verify.verdict import Fault, TableVerdict, Verdict, faults_of
from cutcard.audit.verify.workers import checked, worth_workers
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.journal.books.bookmarks import bookmark_at
from cutcard.journal.opening import open_store
from cutcard.journal.store import Damaged, RoundQuery, Store, StoreInfo
from cutcard.journal.tlog.notes import Checkpoint, Verifier

_ONLY_WHAT_IS_NEW = (
    "Only what is new since the trusted checkpoints was checked and counted. The journal's hashes still lead"
    " to those checkpoints, but the records before them were not read: one that has since been changed,"
    " damaged or lost, in the store or in the archive, would not show.",
    "The index has every new round. Its older entries, any entry that no record bears out, and the database's"
    " own file were not checked. Verify without --from-checkpoint from time to time.",
)


@dataclass(frozen=True, slots=True)
class Known:
    """What the auditor has from elsewhere than the journal."""

    keys: Sequence[Verifier] = ()
    checkpoint_files: Sequence[Path] = ()
    # Lineages whose last records a restore is known to have dropped.
    accepted_losses: frozenset[str] = frozenset()
    demand: Demand | None = None
    # A file of checkpoints up to which the store has been verified. Only what follows them is checked.
    trusted_file: Path | None = None


def replay_store(location: str, progress: Progress = no_progress, sealing_key: Path | None = None) -> Verdict:
    with closing(open_store(location, sealing_key=sealing_key)) as store:
        heads = {table: store.head(table) for table in store.tables()}
        tables = [check.verdict for check in check_tables(location, store, heads, progress)]
    return Verdict(tables, faults_of(tables), [])


def verify_store(
    location: str, known: Known, progress: Progress = no_progress, sealing_key: Path | None = None
) -> Verdict:
    with closing(open_store(location, sealing_key=sealing_key)) as store, _scratch() as evidence:
        given = Trusted.read(known.trusted_file, store.info.id) if known.trusted_file else Trusted()
        # If they do not fit, only the whole journal can show where it differs, and whether by a restore.
        trusted = given if known.trusted_file and given.fit(store) else None
        damage = _look_for_damage(store, whole_file=not trusted)
        # The service may be writing. In this order, all that one step sees is there for the next.
        kept = evidence.add_checkpoints(store.info.id, known.checkpoint_files, given.tables.values())
        store_log = StoreLogCheck(store, known.demand, known.accepted_losses)
        heads = {table: store.head(table) for table in {*store.tables(), *evidence.witnessed_heads()}}
        if not trusted:
            evidence.add_index(store)
        keys = store.keys()
        trust = trust_in(store.info.id, keys, known.keys)
        of_the_log = [*kept.of_the_store_log, *filter(None, [given.log])]
        logged = store_log.verify(
            trust, of_the_log, evidence, trusted.log.size if trusted and trusted.log else 0
        )
        kept.own += len(kept.of_the_store_log)
        heads = dict(sorted((dict.fromkeys(evidence.logged_tables(), 0) | heads).items()))
        outside = Outside(
            evidence, known.accepted_losses, True, store.info.lineage, known.demand, logged.outside_to
        )
        tables, reached, since_ms = [], [], 0
        for check in check_tables(location, store, heads, progress, trust, outside, trusted):
            tables.append(table := check.verdict)
            reached.append(_later(check.reached, trusted.tables.get(table.table) if trusted else None))
            since_ms = max(since_ms, check.resumed_ms)
        sound = (table.table for table in tables if not table.fault)
        _check_index_ends(store, _last_rounds(store, sound) if trusted else evidence.indexed_heads(), tables)
        problems = [
            logged.problem,
            key_list_problem(keys),
            damage.result(),
            _changed_mark(store.info, tables),
        ]
        problems += (_bookmarks_problem(store, *last, since_ms) for last in store.last_bookmarks().items())
    for table in tables:
        _note_open_ends(table, heads.get(table.table, 0), known)
    notes = [*_ONLY_WHAT_IS_NEW] if trusted else []
    if known.trusted_file and not trusted:
        notes.append(
            "The journal no longer has all that the trusted checkpoints cover, so all of it was checked."
        )
    if trusted and store.info.simulated and not any(table.simulated for table in tables):
        notes.append("The store is marked as simulated: this is not live play.")
    notes += (
        f"{path} lies with the journal, so whoever can change one can change both."
        for path in (*known.checkpoint_files, known.trusted_file)
        if path and path.resolve().is_relative_to(Path(location).resolve())
    )
    verdict = _conclude(
        tables, problems, known, kept, notes + logged.unproven + _unsigned_lineage(store.info, tables)
    )
    reached.append(_later(logged.reached, trusted.log if trusted else None))
    return replace(verdict, reached=[note for note in reached if note and verdict.ok])


def verify_bundle(path: Path, known: Known, progress: Progress = no_progress) -> Verdict:
    """Also takes an operator's signed statement."""
    if known.trusted_file:
        raise CutcardError(f"{path} is checked whole: --from-checkpoint is for a store or a backup")
    with closing(Lines(path)) as lines:
        return (_verify_statement if is_statement(lines) else _verify_records)(lines, known, progress)


def _verify_statement(lines: Lines, known: Known, progress: Progress) -> Verdict:
    if known.demand:
        raise _has_no_cosignatures(lines)
    check = StatementCheck(lines, known.keys)
    with _scratch() as evidence:
        kept = evidence.add_checkpoints(check.header.store, known.checkpoint_files)
        problem = check.verify(evidence, progress)
    problems = [key_list_problem(check.header.keys), problem]
    verdict = _conclude(list(check.tables.values()), problems, known, kept, check.unproven)
    return replace(verdict, operator=check.operator)


def _verify_records(lines: Lines, known: Known, progress: Progress) -> Verdict:
    bundle = BundleReader(lines)
    with _scratch() as evidence:
        header, selection = bundle.header, bundle.header.selection
        if known.demand and not selection.round:
            raise _has_no_cosignatures(lines)
        kept = evidence.add_checkpoints(header.store, known.checkpoint_files)
        witnessed = evidence.witnessed_heads()
        trust = trust_in(header.store, header.keys, known.keys)
        outside = Outside(evidence, known.accepted_losses, selection.to_the_end, header.lineage, known.demand)
        tables: dict[str, TableVerdict] = {}
        segments: dict[str, Segment] = {}
        problems = [key_list_problem(header.keys)]

        def make(table: str, read: Read, first: int, last: int) -> Piece:
            # Many short tables repay the workers as well as one long one.
            apart = worth_workers(segments[table].last - segments[table].first + lines.lines_read)
            marked = outside.marked(table, first, last)
            return Piece(read, trust, marked=marked, demand=known.demand, apart=apart)

        def cut(segment: Segment) -> tuple[SegmentCheck, Iterator[Piece]]:
            segments[segment.table] = segment
            check = SegmentCheck(segment.table, segment.first, segment.last, outside)
            return check, bundle_pieces(segment, partial(make, segment.table))

        def check(some: Iterable[Segment]) -> None:
            for run in checked(map(cut, some), lambda _: progress(*lines.position())):
                table = tables[run.verdict.table] = run.verdict
                segment = segments.pop(table.table)
                table.fault = table.fault or broken_claim(
                    selection, segment, table.signed_to, run.first, run.last
                )
                if not table.fault and not selection.has_all_of(table.table):
                    known_to = witnessed.get(table.table, 0)
                    table.unproven.append(extent(selection, segment, run.first, run.last, known_to))
                _note_open_ends(table, segment.last, known)

        try:
            check(bundle.segments())
            if not tables:
                raise Wrong("the bundle holds no records, and an export always has some")
        except Wrong as wrong:
            # After a table's own fault, the file's checksum has nothing to add.
            if not faults_of(list(tables.values())):
                problems.append(wrong.problem)
        else:
            lacking = [table for table in witnessed if table not in tables and selection.has_all_of(table)]
            check(Segment(table, 1, 0, (), ()) for table in lacking)
    notes = left_out(selection, tables.values(), witnessed)
    return _conclude(list(tables.values()), problems, known, kept, notes)


def _has_no_cosignatures(lines: Lines) -> CutcardError:
    return CutcardError(
        f"{lines.path} has no cosignatures: --witness is for a store, a backup, or the bundle of one round"
    )


@contextmanager
def _scratch() -> Iterator[Evidence]:
    with tempfile.TemporaryDirectory(prefix="cutcard-verify-") as directory:
        yield Evidence(Path(directory, "evidence.db"))


def _look_for_damage(store: Store, *, whole_file: bool) -> Future[str]:
    """Beside the other checks, since it needs no GIL. It cannot be interrupted, so nothing waits for it."""
    damage: Future[str] = Future()

    def look() -> None:
        try:
            damage.set_result(store.damage(whole_file=whole_file))
        except Exception as error:
            damage.set_exception(error)

    threading.Thread(target=look, daemon=True).start()
    return damage


def _bookmarks_problem(store: Store, operator: str, place: int, since_ms: int) -> str:
    """From the last, at that place, back to one that was made before that time."""
    try:
        last = bookmark = bookmark_at(store, operator, place)
        while bookmark.place > 0 and bookmark.made_ms >= since_ms:
            bookmark = bookmark_at(store, operator, bookmark.place - 1)
    except Damaged as damage:
        return str(damage)
    lost = [table for table, sequence in last.booked.items() if store.head(table) < sequence]
    return f"table {lost[0]} has lost records that a closed gaming day holds" if lost else ""


def _later(note: str, trusted: Checkpoint | None) -> str:
    return trusted.note if trusted and not (note and Checkpoint.parse(note).size > trusted.size) else note


def _last_rounds(store: Store, tables: Iterable[str]) -> dict[str, int]:
    newest = (entry for table in tables for entry in store.rounds(RoundQuery(tables=(table,)), 1))
    return {entry.table: entry.last_sequence for entry in newest}


def _check_index_ends(store: Store, indexed_heads: Mapping[str, int], tables: list[TableVerdict]) -> None:
    by_name = {table.table: table for table in tables}
    for name, indexed in indexed_heads.items():
        head = store.head(name)
        if indexed > head or not head:
            if name not in by_name:
                tables.append(by_name.setdefault(name, TableVerdict(name)))
            fault = Fault(name, head + 1, f"it is missing, though the index runs to record {indexed}")
            by_name[name].fault = by_name[name].fault or fault


def _note_open_ends(table: TableVerdict, last: int, known: Known) -> None:
    if table.fault:
        return
    if table.signed_to < last and not table.sealed:
        table.unproven.append(
            f"Records {table.signed_to + 1} to {last} come after the last checkpoint. "
            "They replay, but no signature covers them yet."
        )
    if known.checkpoint_files and not known.demand and table.witnessed_to < table.signed_to:
        table.unproven.append(
            f"No outside checkpoint covers the records after {table.witnessed_to}, "
            "so the key's holder could have rewritten them."
        )


def _unsigned_lineage(info: StoreInfo, tables: list[TableVerdict]) -> list[str]:
    restored = bool(tables) and all(table.lineage != info.lineage for table in tables)
    return [
        f"The store says that it was restored, as lineage {info.lineage}. No signed record says so yet."
    ] * restored


def _changed_mark(info: StoreInfo, tables: list[TableVerdict]) -> str:
    changed = any(table.simulated not in (None, info.simulated) for table in tables)
    return (
        f"the store is marked {'simulated' if info.simulated else 'live'}, and its records are not" * changed
    )


def _conclude(
    tables: list[TableVerdict], problems: list[str], known: Known, kept: Sorted, unproven: list[str]
) -> Verdict:
    faults = [Fault("", 0, problem) for problem in problems if problem]
    if any(table.simulated for table in tables):
        unproven.append("The records are marked as simulated: this is not live play.")
    if known.demand:
        unproven += known.demand.notes()
    if not (known.keys or known.demand):
        unproven.append(
            "No key was given, so the journal's own was used: anyone could have made it all. Give --key."
        )
    if known.trusted_file and not (known.checkpoint_files or known.demand):
        unproven.append(
            "No outside checkpoint of the new records was given, so they could have been cut short, or"
            " rewritten by the key's holder. Give --checkpoint."
        )
    elif not (known.checkpoint_files or known.demand):
        unproven.append(
            "No outside checkpoint was given, so a log cut short, a table removed or a rewrite by the key's "
            "holder would not show. Give --checkpoint."
        )
    elif known.checkpoint_files and not kept.own:
        other = (
            "the store log, which a bundle lacks"
            if kept.of_the_store_log
            else "another journal than this one"
        )
        faults.append(Fault("", 0, f"every outside checkpoint is of {other}"))
    elif known.checkpoint_files:
        if not known.demand:
            unproven.append(
                "Records made after the latest outside checkpoint could have been removed unseen."
            )
        if kept.of_other_stores:
            unproven.append(
                f"{kept.of_other_stores} outside checkpoint(s) of other journals were passed over."
            )
    if kept.damaged:
        unproven.append(
            f"{kept.damaged} outside checkpoint(s) could not be read. First: {kept.first_damage}."
        )
    return Verdict(tables, [*faults_of(tables), *faults], unproven)
