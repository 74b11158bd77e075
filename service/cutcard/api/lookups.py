"""What the RPCs that read past rounds share: their spans, their pages and their limits."""

import asyncio
import base64
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller
from cutcard.audit.rounds import NotInJournal
from cutcard.journal.store import RoundEntry, RoundQuery, Store, StoreAway
from cutcard.phrases import Fixed, Phrase, phrase
from cutcard.refusal import Refused, bad_request
from cutcard.runtime.runner.past_rounds import why_away

MAX_TEXT_CHARS = 400
# Under gRPC's limit of 4 MiB.
MAX_RESPONSE_BYTES = 4_000_000
# A thread of its own, so that an auditor never takes one that a table needs.
READING = ThreadPoolExecutor(1, "recall")

_Response = TypeVar("_Response", bound=Message)
_Spanning: TypeAlias = (
    pb.SearchRoundsRequest | pb.GetReportRequest | pb.GetStatementRequest | pb.GetHandHistoryRequest
)


async def read(store: Store, work: Callable[[Store], _Response]) -> _Response:
    return await answer(asyncio.get_running_loop().run_in_executor(READING, work, store))


async def answer(reading: Awaitable[_Response]) -> _Response:
    try:
        response = await reading
    except NotInJournal as error:
        raise Refused(pb.REASON_NOT_FOUND, error.phrase) from None
    except StoreAway as error:
        raise Refused(pb.REASON_UNAVAILABLE, why_away(error, phrase("journal-away"))) from None
    if response.ByteSize() > MAX_RESPONSE_BYTES:
        raise too_long(phrase("answer-too-long", most=Fixed(MAX_RESPONSE_BYTES, 0)))
    return response


def too_long(why: Phrase) -> Refused:
    return Refused(pb.REASON_LIMIT_EXCEEDED, phrase("use-the-command", why=why))


def span(caller: Caller, request: _Spanning) -> RoundQuery:
    if table := text("table", request.table):
        caller.require(table)
    return RoundQuery(
        tables=(table,) if table else caller.tables,
        since_ms=request.since_ms if request.HasField("since_ms") else None,
        until_ms=request.until_ms if request.HasField("until_ms") else None,
    )


def require_known(store: Store, table: str) -> None:
    if table and not store.head(table):
        raise Refused(pb.REASON_UNKNOWN_TABLE, phrase("journal-lacks-table", table=repr(table[:40])))


def text(name: str, value: str) -> str:
    if len(value) > MAX_TEXT_CHARS:
        raise bad_request(phrase("search-too-long", field=phrase("field", name=name), most=MAX_TEXT_CHARS))
    return value


def write_token(entry: RoundEntry) -> str:
    place = json.dumps([entry.ended_ms, entry.table, entry.last_sequence])
    return base64.urlsafe_b64encode(place.encode()).decode()


def read_token(token: str) -> RoundEntry | None:
    if not token:
        return None
    try:
        place = json.loads(base64.urlsafe_b64decode(token))
    except (ValueError, RecursionError):
        place = None
    match place:
        case [int(ended_ms), str(table), int(sequence)]:
            return RoundEntry("", table, 0, sequence, ended_ms)
    raise bad_request("page_token is not one that this call gave: leave it empty for the first page")
