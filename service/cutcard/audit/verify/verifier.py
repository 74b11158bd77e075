"""Verifies a whole store or bundle, and says what that did not prove."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cutcard.audit.export.bundle import BundleReader
from cutcard.audit.export.lines import Lines
from cutcard.audit.progress import Progress, no_progress
from cutcard.audit.records import readable
from cutcard.audit.segment import HashedRecord, Segment, hashed_record
from cutcard.audit.verify.bundle_header import broken_claim, extent, left_out
from cutcard.audit.verify.chain import Trust, key_list_problem, trust_in
from cutcard.audit.verify.demand import Demand
from cutcard.audit.verify.evidence import Evidence, Sorted
from cutcard.audit.verify.index import Derived
from cutcard.audit.verify.sealed import sealed_notes, sealed_rows
from cutcard.audit.verify.segment_check import Advance, Outside, SegmentCheck
from cutcard.audit.verify.signed_statement import StatementCheck, is_statement
from cutcard.audit.verify.store_log import StoreLogCheck
from cutcard.audit.verify.verdict import Fault, TableVerdict, Verdict, faults_of
from cutcard.audit.verify.workers import across_tables, second_process
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.journal.books.bookmarks import bookmarks
from cutcard.journal.opening import open_store
from cutcard.journal.store import BadBlock, Damaged, Store, StoreInfo
from cutcard.journal.tlog.notes import Verifier

# A row slipped in before a table's first must be seen too.
_BEFORE_ALL = -(2**63)


@dataclass(frozen=True, slots=True)
class Known:
    """What the auditor has from elsewhere than the journal."""

    keys: Sequence[Verifier] = ()
    checkpoint_files: Sequence[Path] = ()
    # Lineages whose last records a restore is known to have dropped.
    accepted_losses: frozenset[str] = frozenset()
    demand: Demand | None = None


def replay_store(location: str, progress: Progress = no_progress, sealing_key: Path | None = None) -> Verdict:
    with closing(open_store(location, sealing_key=sealing_key)) as store:
        heads = {table: store.head(table) for table in store.tables()}
        tables = across_tables(location, store, heads, _replay_table, progress)
    return Verdict(tables, faults_of(tables), [])


def verify_store(
    location: str, known: Known, progress: Progress = no_progress, sealing_key: Path | None = None
) -> Verdict:
    with closing(open_store(location, sealing_key=sealing_key)) as store, _scratch() as evidence:
        damage = _look_for_damage(store)
        # The service may be writing. In this order, all that one step sees is there for the next.
        kept = evidence.add_checkpoints(store.info.id, known.checkpoint_files)
        store_log = StoreLogCheck(store, known.demand, known.accepted_losses)
        heads = {table: store.head(table) for table in {*store.tables(), *evidence.witnessed_heads()}}
        evidence.add_index(store)
        keys = store.keys()
        trust = trust_in(store.info.id, keys, known.keys)
        logged = store_log.verify(trust, kept.of_the_store_log, evidence)
        kept.own += len(kept.of_the_store_log)
        heads = dict(sorted((dict.fromkeys(evidence.logged_tables(), 0) | heads).items()))
        outside = Outside(
            evidence, known.accepted_losses, True, store.info.lineage, known.demand, logged.outside_to
        )
        tables = across_tables(location, store, heads, partial(_verify_table, trust, outside), progress)
        _check_index_ends(store, evidence, tables)
        problems = [
            logged.problem,
            key_list_problem(keys),
            damage.result(),
            _changed_mark(store.info, tables),
        ]
        problems += (_bookmarks_problem(store, operator) for operator in store.last_bookmarks())
    for table in tables:
        _note_open_ends(table, heads.get(table.table, 0), known)
    beside = [
        path for path in known.checkpoint_files if path.resolve().is_relative_to(Path(location).resolve())
    ]
    notes = [f"{path} lies with the journal, so whoever can change one can change both." for path in beside]
    return _conclude(
        tables, problems, known, kept, notes + logged.unproven + _unsigned_lineage(store.info, tables)
    )


def verify_bundle(path: Path, known: Known, progress: Progress = no_progress) -> Verdict:
    """Also takes an operator's signed statement."""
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
    with _scratch() as evidence, second_process() as second:
        header, selection = bundle.header, bundle.header.selection
        if known.demand and not selection.round:
            raise _has_no_cosignatures(lines)
        kept = evidence.add_checkpoints(header.store, known.checkpoint_files)
        witnessed = evidence.witnessed_heads()
        trust = trust_in(header.store, header.keys, known.keys)
        outside = Outside(evidence, known.accepted_losses, selection.to_the_end, header.lineage, known.demand)
        tables: dict[str, TableVerdict] = {}
        problems = [key_list_problem(header.keys)]

        def check(segment: Segment) -> None:
            # Many short tables repay a second process as well as one long one.
            records = segment.last - segment.first + lines.lines_read
            run = SegmentCheck(segment, lambda _: progress(*lines.position()), second(records))
            tables[segment.table] = table = run.verify(trust, outside)
            table.fault = table.fault or broken_claim(
                selection, segment, table.signed_to, run.first, run.last
            )
            if not table.fault and not selection.has_all_of(table.table):
                known_to = witnessed.get(table.table, 0)
                table.unproven.append(extent(selection, segment, run.first, run.last, known_to))
            _note_open_ends(table, segment.last, known)

        try:
            for segment in bundle.segments():
                check(segment)
            if not tables:
                raise Wrong("the bundle holds no records, and an export always has some")
        except Wrong as wrong:
            # After a table's own fault, the file's checksum has nothing to add.
            if not faults_of(list(tables.values())):
                problems.append(wrong.problem)
        else:
            for table in witnessed:
                if table not in tables and selection.has_all_of(table):
                    check(Segment(table, 1, 0, (), ()))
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


def _look_for_damage(store: Store) -> Future[str]:
    """Beside the other checks, since it needs no GIL. It cannot be interrupted, so nothing waits for it."""
    damage: Future[str] = Future()

    def look() -> None:
        try:
            damage.set_result(store.damage())
        except Exception as error:
            damage.set_exception(error)

    threading.Thread(target=look, daemon=True).start()
    return damage


def _bookmarks_problem(store: Store, operator: str) -> str:
    try:
        *_, last = bookmarks(store, operator)
    except Damaged as damage:
        return str(damage)
    lost = [table for table, sequence in last.booked.items() if store.head(table) < sequence]
    return f"table {lost[0]} has lost records that a closed gaming day holds" if lost else ""


def _whole_log(store: Store, table: str, head: int) -> Segment:
    last = readable(store, table, head)

    def records() -> Iterator[HashedRecord]:
        try:
            yield from map(hashed_record, store.stored_rows(table, _BEFORE_ALL, last))
        except BadBlock as bad:
            raise Wrong(str(bad), bad.sequence) from None

    return Segment(table, 1, last, (), records(), sealed=sealed_rows(store, table, last + 1, head))


def _replay_table(store: Store, table: str, head: int, advance: Advance, _: Executor | None) -> TableVerdict:
    return SegmentCheck(_whole_log(store, table, head), advance).replay()


def _verify_table(
    trust: Trust,
    outside: Outside,
    store: Store,
    table: str,
    head: int,
    advance: Advance,
    second: Executor | None,
) -> TableVerdict:
    outbox = store.stored_outbox(table)
    derived = Derived(outside.evidence.indexed(table), outbox)
    verdict = SegmentCheck(_whole_log(store, table, head), advance, second).verify(trust, outside, derived)
    if verdict.sealed and not verdict.fault:
        verdict.unproven += sealed_notes(store, table, range(head - verdict.sealed + 1, head + 1))
    now = store.head(table)
    if not verdict.fault and any(item.sequence > now for item in outbox):
        verdict.fault = Fault(table, now + 1, "it is missing, though the outbox holds a transfer from later")
    return verdict


def _check_index_ends(store: Store, evidence: Evidence, tables: list[TableVerdict]) -> None:
    by_name = {table.table: table for table in tables}
    for name, indexed in evidence.indexed_heads().items():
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
    if not (known.checkpoint_files or known.demand):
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
