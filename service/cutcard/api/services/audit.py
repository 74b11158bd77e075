"""AuditService: search, recall, proofs and reports, read straight from the store by any node."""

import asyncio
import base64
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller
from cutcard.api.rpc import Call, rpc
from cutcard.audit.export.bundle import Selection, write_bundle
from cutcard.audit.export.selection import header_of, round_segment, shoes_in_use
from cutcard.audit.recall.round import recall
from cutcard.audit.records import table_of
from cutcard.audit.reports.process import latest_apart
from cutcard.audit.rounds import NotInJournal, find, read_round, require_code
from cutcard.errors import CutcardError
from cutcard.journal.store import Damaged, RoundEntry, RoundQuery, Store, StoreAway
from cutcard.refusal import Refused, bad_request

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 200
DEFAULT_REPORT_ROUNDS = 2_000
MAX_REPORT_ROUNDS = 20_000
MAX_RECALL_RECORDS = 20_000
MAX_PROOF_RECORDS = 1_000
MAX_TEXT_CHARS = 400
# Under gRPC's limit of 4 MiB.
MAX_RESPONSE_BYTES = 4_000_000

_ROLES = (pb.ROLE_SUPERVISOR, pb.ROLE_AUDITOR)
# A thread of its own, so that an auditor never takes one that a table needs.
_RECALLING = ThreadPoolExecutor(1, "recall")
_Response = TypeVar(
    "_Response", pb.SearchRoundsResponse, pb.GetRoundResponse, pb.GetProofResponse, pb.GetReportResponse
)


@rpc("cutcard.v1.AuditService/SearchRounds", *_ROLES)
async def search_rounds(call: Call, request: pb.SearchRoundsRequest) -> pb.SearchRoundsResponse:
    terms = {
        name: _text(name, getattr(request, name)) for name in ("player", "dealer", "shoe", "irregularity")
    }
    try:
        require_code(request.irregularity)
    except CutcardError as error:
        raise bad_request(str(error)) from None
    query = replace(_span(call.caller, request), **terms)  # type: ignore[arg-type]
    size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    after = _read_token(_text("page_token", request.page_token))

    def search(store: Store) -> pb.SearchRoundsResponse:
        _require_known(store, request.table)
        entries = store.rounds(query, size + 1, after)
        found = [_found(store, entry) for entry in entries[:size]]
        token = _write_token(entries[size - 1]) if len(entries) > size else ""
        return pb.SearchRoundsResponse(rounds=found, next_page_token=token)

    return await _read(call, search)


@rpc("cutcard.v1.AuditService/GetRound", *_ROLES)
async def get_round(call: Call, request: pb.GetRoundRequest) -> pb.GetRoundResponse:
    return await _read(
        call,
        lambda store: recall(store, _entry(store, call.caller, request.round, MAX_RECALL_RECORDS)),
    )


@rpc("cutcard.v1.AuditService/GetProof", *_ROLES)
async def get_proof(call: Call, request: pb.GetProofRequest) -> pb.GetProofResponse:
    def prove(store: Store) -> pb.GetProofResponse:
        entry = _entry(store, call.caller, request.round, MAX_PROOF_RECORDS)
        if shoes := shoes_in_use(store, entry):
            raise Refused(
                pb.REASON_STILL_SECRET,
                f"a proof would show the burned cards of shoe {shoes[0]}: ask again once it is retired",
            )
        segment = round_segment(store, entry)
        records = list(segment.records)
        lines: list[bytes] = []
        write_bundle(
            lines.append, header_of(store, Selection(round=entry.round)), [replace(segment, records=records)]
        )
        proven = [pb.ProvenRecord(sequence=r.sequence, record=r.record, hashes=r.path) for r in records]
        return pb.GetProofResponse(checkpoint=segment.head, records=proven, bundle=b"".join(lines))

    return await _read(call, prove)


@rpc("cutcard.v1.AuditService/GetReport", *_ROLES)
async def get_report(call: Call, request: pb.GetReportRequest) -> pb.GetReportResponse:
    query = _span(call.caller, request)
    max_rounds = min(request.max_rounds or DEFAULT_REPORT_ROUNDS, MAX_REPORT_ROUNDS)

    async def report() -> pb.GetReportResponse:
        loop = asyncio.get_running_loop()
        await loop.run_in_executor(_RECALLING, _require_known, call.node.store, request.table)
        return await latest_apart(call.node.config.data, query, max_rounds)

    return await _answer(report())


RPCS = (search_rounds, get_round, get_proof, get_report)


async def _read(call: Call, work: Callable[[Store], _Response]) -> _Response:
    return await _answer(asyncio.get_running_loop().run_in_executor(_RECALLING, work, call.node.store))


async def _answer(reading: Awaitable[_Response]) -> _Response:
    try:
        response = await reading
    except NotInJournal as error:
        raise Refused(pb.REASON_NOT_FOUND, str(error)) from None
    except StoreAway:
        raise Refused(pb.REASON_UNAVAILABLE, "the journal's database is away: try again") from None
    if response.ByteSize() > MAX_RESPONSE_BYTES:
        raise _too_long(f"the answer is over the limit of {MAX_RESPONSE_BYTES:,} bytes")
    return response


def _found(store: Store, entry: RoundEntry) -> pb.FoundRound:
    try:
        return pb.FoundRound(table=entry.table, result=read_round(store, entry).result)
    except Damaged as damage:
        known = pb.RoundResult(round=entry.round, ended_ms=entry.ended_ms)
        return pb.FoundRound(table=entry.table, result=known, damage=str(damage))


def _entry(store: Store, caller: Caller, round_id: str, max_records: int) -> RoundEntry:
    if not _text("round", round_id).strip():
        raise bad_request("round is missing: SearchRounds gives the ids")
    # Before the look-up, so that the answer does not tell which rounds another table has had.
    caller.require(table_of(round_id.strip().lower()))
    entry = find(store, round_id)
    if entry.last_sequence - entry.first_sequence + len(entry.amendments) >= max_records:
        raise _too_long(f"the round has more than the limit of {max_records:,} records")
    return entry


def _too_long(why: str) -> Refused:
    return Refused(pb.REASON_LIMIT_EXCEEDED, f"{why}: use `cutcard audit` on the journal")


def _span(caller: Caller, request: pb.SearchRoundsRequest | pb.GetReportRequest) -> RoundQuery:
    if table := _text("table", request.table):
        caller.require(table)
    return RoundQuery(
        tables=(table,) if table else caller.tables,
        since_ms=request.since_ms if request.HasField("since_ms") else None,
        until_ms=request.until_ms if request.HasField("until_ms") else None,
    )


def _require_known(store: Store, table: str) -> None:
    if table and not store.head(table):
        raise Refused(pb.REASON_UNKNOWN_TABLE, f"the journal has no table {table[:40]!r}")


def _text(name: str, value: str) -> str:
    if len(value) > MAX_TEXT_CHARS:
        raise bad_request(f"{name} is longer than the limit of {MAX_TEXT_CHARS} characters")
    return value


def _write_token(entry: RoundEntry) -> str:
    place = json.dumps([entry.ended_ms, entry.table, entry.last_sequence])
    return base64.urlsafe_b64encode(place.encode()).decode()


def _read_token(token: str) -> RoundEntry | None:
    if not token:
        return None
    try:
        place = json.loads(base64.urlsafe_b64decode(token))
    except (ValueError, RecursionError):
        place = None
    match place:
        case [int(ended_ms), str(table), int(sequence)]:
            return RoundEntry("", table, 0, sequence, ended_ms)
    raise bad_request("page_token is not one that SearchRounds gave: leave it empty for the first page")
