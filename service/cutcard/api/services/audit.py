"""AuditService: search, recall, proofs and reports, read straight from the store by any node."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

from cutcard import v1 as pb
from cutcard.api import lookups
from cutcard.api.access.caller import Caller
from cutcard.api.access.views import Viewer
from cutcard.api.rpc import Call, rpc
from cutcard.audit.export.bundle import Selection, write_bundle
from cutcard.audit.export.selection import header_of, round_segment, shoes_in_use, yet_to_cosign
from cutcard.audit.export.signed_statement import write_statement
from cutcard.audit.names import as_spelled, player_in, rounds_of_any
from cutcard.audit.recall.round import recall
from cutcard.audit.records import table_of
from cutcard.audit.reports.books import BooksQuery, find_operator, latest_days
from cutcard.audit.reports.process import report_apart
from cutcard.audit.reports.report import latest
from cutcard.audit.rounds import find, read_round, require_code
from cutcard.audit.view import View
from cutcard.config.operators import OPERATOR_NAME
from cutcard.errors import CutcardError
from cutcard.journal.positions import positions_of
from cutcard.journal.store import Damaged, RoundEntry, Store
from cutcard.journal.tlog.cosignatures import WitnessKey
from cutcard.journal.tlog.notes import NoteError
from cutcard.phrases import Fixed, phrase
from cutcard.refusal import Refused, bad_request
from cutcard.wording import fill

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 200
DEFAULT_REPORT_ROUNDS = 2_000
MAX_REPORT_ROUNDS = 20_000
MAX_RECALL_RECORDS = 100_000
MAX_PROOF_RECORDS = 1_000
MAX_PROOF_WITNESSES = 100
MAX_STATEMENT_ROUNDS = 500

_ROLES = (pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)


@rpc("cutcard.v1.AuditService/SearchRounds", *_ROLES)
async def search_rounds(call: Call, request: pb.SearchRoundsRequest) -> pb.SearchRoundsResponse:
    terms = {
        name: lookups.text(name, getattr(request, name))
        for name in ("player", "dealer", "shoe", "irregularity")
    }
    try:
        require_code(request.irregularity)
    except CutcardError as error:
        raise bad_request(str(error)) from None
    caller = call.caller
    prefixes = caller.operators_prefixes if caller.operator else ()
    if (
        prefixes
        and ":" in request.player
        and not request.player.lower().startswith(tuple(map(str.lower, prefixes)))
    ):
        raise Refused(
            pb.REASON_FORBIDDEN,
            phrase("search-own-players", operator=caller.operator, gateway=caller.gateways[0]),
        )
    query = replace(lookups.span(caller, request), operator=caller.operator, **terms)  # type: ignore[arg-type]
    size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    after = lookups.read_token(lookups.text("page_token", request.page_token))

    def search(store: Store) -> pb.SearchRoundsResponse:
        lookups.require_known(store, request.table)
        queries = as_spelled(store, query, prefixes)
        entries = rounds_of_any(store, queries, size + 1, after)
        players = sorted({each.player for each in queries if each.player})
        found = [_found(store, entry, _view(caller), players) for entry in entries[:size]]
        token = lookups.write_token(entries[size - 1]) if len(entries) > size else ""
        return pb.SearchRoundsResponse(rounds=found, next_page_token=token)

    response = await lookups.read(call.node.store, search)
    call.node.hosted.damage_found.note_all(response.rounds)
    return response


@rpc("cutcard.v1.AuditService/GetRound", *_ROLES)
async def get_round(call: Call, request: pb.GetRoundRequest) -> pb.GetRoundResponse:
    caller, typed = call.caller, lookups.text("player", request.player)

    def tell(store: Store) -> pb.GetRoundResponse:
        entry = _entry(store, caller, request.round, MAX_RECALL_RECORDS)
        player = player_in(store, entry, typed, caller.operators_prefixes if caller.operator else ())
        return recall(store, entry, _view(caller), player)

    response = await lookups.read(call.node.store, tell)
    if not response.check.verified:
        damage = f"round {response.result.round} does not verify at record {response.check.sequence}"
        call.node.hosted.damage_found.note(response.table, f"{damage}. Run `cutcard audit verify`")
    return response


@rpc("cutcard.v1.AuditService/GetProof", *_ROLES)
async def get_proof(call: Call, request: pb.GetProofRequest) -> pb.GetProofResponse:
    if call.caller.operator:
        raise Refused(
            pb.REASON_FORBIDDEN, "a proof's records name other operators' players: call GetStatement"
        )
    if len(request.witnesses) > MAX_PROOF_WITNESSES:
        raise bad_request(f"witnesses may have at most {MAX_PROOF_WITNESSES} keys")
    try:
        witnesses = [WitnessKey.parse(key) for key in request.witnesses]
    except NoteError as error:
        raise bad_request(f"witnesses: {error}") from None

    def prove(store: Store) -> pb.GetProofResponse:
        entry = _entry(store, call.caller, request.round, MAX_PROOF_RECORDS)
        if shoes := shoes_in_use(store, entry):
            raise Refused(
                pb.REASON_STILL_SECRET,
                phrase("proof-still-secret", shoe=shoes[0]),
            )
        if witness := yet_to_cosign(store, entry, witnesses):
            raise Refused(pb.REASON_NOT_COSIGNED, phrase("proof-not-cosigned", witness=witness.name))
        segment = round_segment(store, entry)
        records = list(segment.records)
        lines: list[bytes] = []
        write_bundle(
            lines.append, header_of(store, Selection(round=entry.round)), [replace(segment, records=records)]
        )
        proven = [pb.ProvenRecord(sequence=r.sequence, record=r.record, hashes=r.path) for r in records]
        return pb.GetProofResponse(
            checkpoint=segment.head, records=proven, bundle=b"".join(lines), cosigned=segment.cosigned
        )

    return await lookups.read(call.node.store, prove)


@rpc("cutcard.v1.AuditService/GetStatement", *_ROLES)
async def get_statement(call: Call, request: pb.GetStatementRequest) -> pb.GetStatementResponse:
    caller, operator = call.caller, _operator(call.caller, request.operator)
    if not OPERATOR_NAME.fullmatch(operator):
        raise bad_request("operator must be an operator's name: a statement is of one operator's wagers")
    query = replace(lookups.span(caller, request), operator=operator)
    if request.round and (request.table or query.since_ms is not None or query.until_ms is not None):
        raise bad_request("round does not go with table, since_ms or until_ms")

    def state(store: Store) -> pb.GetStatementResponse:
        lookups.require_known(store, request.table)
        if request.round:
            entries = [_entry(store, caller, request.round, MAX_RECALL_RECORDS)]
            selection = Selection(round=entries[0].round)
        else:
            entries = store.rounds(query, MAX_STATEMENT_ROUNDS + 1)
            selection = Selection(query.tables, query.since_ms, query.until_ms)
        if len(entries) > MAX_STATEMENT_ROUNDS:
            why = phrase("too-many-rounds", most=MAX_STATEMENT_ROUNDS)
            raise Refused(pb.REASON_LIMIT_EXCEEDED, why)
        lines: list[bytes] = []
        header, view = header_of(store, selection), Viewer(operator=operator)
        write_statement(lines.append, store, call.node.signer, header, operator, view, entries)
        return pb.GetStatementResponse(statement=b"".join(lines), rounds=len(entries))

    return await lookups.read(call.node.store, state)


@rpc("cutcard.v1.AuditService/GetReport", *_ROLES)
async def get_report(call: Call, request: pb.GetReportRequest) -> pb.GetReportResponse:
    query, named = lookups.span(call.caller, request), _operator(call.caller, request.operator)
    max_rounds = min(request.max_rounds or DEFAULT_REPORT_ROUNDS, MAX_REPORT_ROUNDS)
    since, until = (
        _day("since_day", request.since_day, date.min),
        _day("until_day", request.until_day, date.max),
    )
    if request.by_gaming_day and (query.since_ms is not None or query.until_ms is not None):
        raise bad_request("the books are of whole gaming days: give since_day and until_day, and no times")
    if not request.by_gaming_day and (request.since_day or request.until_day):
        raise bad_request("since_day and until_day need by_gaming_day")

    def plan(store: Store) -> Callable[[Store], pb.GetReportResponse]:
        lookups.require_known(store, request.table)
        # That an operator is unknown is said with the others' names, which only the studio may read.
        operator = call.caller.operator or (find_operator(store, named) if named else None)
        if request.by_gaming_day:
            books = BooksQuery(operator, query.tables, since, until)
            return partial(latest_days, query=books, max_rounds=max_rounds)
        return partial(
            latest, query=query, max_rounds=max_rounds, operator=operator, protection=request.protection
        )

    async def report() -> pb.GetReportResponse:
        planned = await asyncio.get_running_loop().run_in_executor(lookups.READING, plan, call.node.store)
        return await report_apart(call.node.config.data, planned, call.node.config.sealing_key)

    return await lookups.answer(report())


RPCS = (search_rounds, get_round, get_proof, get_statement, get_report)


def _operator(caller: Caller, named: str) -> str:
    """An operator's auditor can name no other, and need name none."""
    operator = lookups.text("operator", named).strip().lower() or caller.operator
    if caller.operator not in ("", operator):
        raise Refused(pb.REASON_FORBIDDEN, phrase("token-for-operator", operator=caller.operator))
    return operator


def _day(name: str, text: str, default: date) -> date:
    try:
        return date.fromisoformat(text.strip()) if text else default
    except ValueError:
        raise bad_request(f"{name} must be a date, as in 2026-03-01") from None


def _view(caller: Caller) -> View | None:
    return Viewer.of(caller) if caller.operator else None


def _found(store: Store, entry: RoundEntry, view: View | None, players: list[str]) -> pb.FoundRound:
    try:
        result = read_round(store, entry).result
        own = pb.RoundResult(seats=(each for each in result.seats if each.player in players))
        own.seats.extend(each for player in players for each in positions_of(store, entry, player))
        if view:
            result, own = view.own_result(result), view.own_result(own)
        return pb.FoundRound(table=entry.table, result=result, positions=fill(own).seats)
    except Damaged as damage:
        known = pb.RoundResult(round=entry.round, ended_ms=entry.ended_ms)
        return pb.FoundRound(table=entry.table, result=known, damage=str(damage))


def _entry(store: Store, caller: Caller, round_id: str, max_records: int) -> RoundEntry:
    if not lookups.text("round", round_id).strip():
        raise bad_request("round is missing: SearchRounds gives the ids")
    # Before the look-up, so that the answer does not tell which rounds another table has had.
    caller.require(table_of(round_id.strip().lower()))
    entry = find(store, round_id)
    if entry.last_sequence - entry.first_sequence + len(entry.amendments) >= max_records:
        raise lookups.too_long(phrase("round-too-long", most=Fixed(max_records, 0)))
    return entry
