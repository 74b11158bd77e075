"""The client's side of C2SP `tlog-witness`: one call of add-checkpoint."""

import base64
import re
from collections.abc import Sequence
from http import HTTPStatus

import aiohttp

from cutcard.clock import now_ms
from cutcard.config.witnesses import WitnessConfig
from cutcard.errors import CutcardError
from cutcard.journal.tlog.cosignatures import Cosignature
from cutcard.journal.tlog.notes import MAX_NOTE_CHARS
from cutcard.text import printable

TIMEOUT_S = 10.0
# A cosignature with a wrong time would fail an audit, so it had better raise the alert today.
MAX_CLOCK_GAP_MS = 120_000
RESULTS = ("cosigned", "unreachable", "refused", "inconsistent", "bad_answer")

_REFUSALS: dict[int, str] = {
    HTTPStatus.NOT_FOUND: "it does not know the origin, or the URL is wrong",
    HTTPStatus.FORBIDDEN: "it does not know the key that signs the log",
}


class NotCosigned(CutcardError):
    def __init__(self, result: str, why: str) -> None:
        super().__init__(why)
        # One of RESULTS.
        self.result = result


async def add_checkpoint(
    session: aiohttp.ClientSession, witness: WitnessConfig, old_size: int, proof: Sequence[bytes], note: str
) -> Cosignature | int:
    """Gives the cosignature, or else the size that the witness says it has in place of `old_size`."""
    hashes = "".join(f"{base64.b64encode(each).decode()}\n" for each in proof)
    status, answer = await _post(
        session, f"{witness.url}/add-checkpoint", f"old {old_size}\n{hashes}\n{note}"
    )
    if status == HTTPStatus.CONFLICT:
        if not re.fullmatch("[0-9]{1,19}", answer.strip()):
            raise NotCosigned("bad_answer", "it answered 409 with no size")
        return int(answer)
    if status == HTTPStatus.UNPROCESSABLE_ENTITY:
        raise NotCosigned("inconsistent", "it has cosigned another history of this log")
    if status != HTTPStatus.OK:
        why = _REFUSALS.get(status, printable(answer.strip()[:100]))
        raise NotCosigned("refused", f"it answered {status}: {why}")
    cosignature = witness.key.cosignature(note + answer)
    # With an empty line in the answer, what was cosigned would be another text than the note's.
    if cosignature is None or not witness.key.cosignature(note + cosignature.line):
        raise NotCosigned("bad_answer", f"its answer has no good cosignature by {witness.key}")
    if abs(cosignature.time_ms - now_ms()) > MAX_CLOCK_GAP_MS:
        raise NotCosigned(
            "bad_answer", f"its clock and this node's are over {MAX_CLOCK_GAP_MS // 1000} s apart"
        )
    return cosignature


async def _post(session: aiohttp.ClientSession, url: str, body: str) -> tuple[int, str]:
    timeout, answer = aiohttp.ClientTimeout(TIMEOUT_S), bytearray()
    try:
        async with session.post(url, data=body.encode(), timeout=timeout, allow_redirects=False) as response:
            async for chunk in response.content.iter_any():
                answer += chunk
                if len(answer) > MAX_NOTE_CHARS:
                    raise NotCosigned("bad_answer", f"its answer is over {MAX_NOTE_CHARS:,} bytes long")
    except TimeoutError:
        raise NotCosigned("unreachable", f"no answer in {TIMEOUT_S:g} s") from None
    except aiohttp.ClientError as error:
        raise NotCosigned("unreachable", printable(str(error)[:200]) or "the connection failed") from None
    return response.status, answer.decode(errors="replace")
