"""Makes tokens, and tells whose a token is. Only a token's hash is ever stored."""

import asyncio
import hashlib
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

import structlog

from cutcard import v1 as pb
from cutcard.accounts.store import Accounts, Token
from cutcard.api.access.caller import DEALER_ENTRY_NAME, LOCAL, LOCAL_NAME, Caller, role_name
from cutcard.clock import now_ms
from cutcard.config.operators import OPERATOR_NAME, UNNAMED
from cutcard.config.table import TABLE_ID
from cutcard.errors import CutcardError
from cutcard.journal.store import StoreAway
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.ops.logs import fault

ROLES = {
    role_name(role): role for role in pb.Role.values() if role not in (pb.ROLE_UNSPECIFIED, pb.ROLE_LOCAL)
}

_NAME = re.compile(r"\w[\w.@-]{0,39}")
_REFRESH_S = 1.0
_LEAST_BETWEEN_REFRESHES_S = 0.1
_REFRESH_TIMEOUT_S = 2.0


def new_token(name: str, role: str, tables: Sequence[str] = (), operator: str = "") -> tuple[str, Token]:
    """The secret, and what is stored of it."""
    if not _NAME.fullmatch(name) or name in (LOCAL_NAME, DEALER_ENTRY_NAME):
        raise CutcardError(
            f"{name[:60]!r} cannot name a token: use 1 to 40 letters, digits and . @ - _,"
            f" other than {LOCAL_NAME} and {DEALER_ENTRY_NAME}"
        )
    for table in tables:
        if not TABLE_ID.fullmatch(table):
            raise CutcardError(f"{table[:40]!r} is not a table's id, such as bj1")
    if operator and ROLES.get(role) != pb.ROLE_AUDITOR:
        raise CutcardError(
            "only an auditor's token names an operator: the config names each operator's gateways"
        )
    if operator and (operator == UNNAMED or not OPERATOR_NAME.fullmatch(operator)):
        raise CutcardError(f"{operator[:40]!r} is not an operator's name, as in [operators.north]")
    token_id = secrets.token_hex(4)
    secret = f"cut_{token_id}_{secrets.token_hex(24)}"
    only = tuple(sorted(set(tables)))
    return secret, Token(token_id, _digest(secret), name, role, only, now_ms(), operator=operator)


def _digest(secret: str) -> bytes:
    # A secret has 192 random bits, so it needs neither a salt nor a slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _caller(token: Token) -> Caller:
    return Caller(
        token.name, ROLES.get(token.role, pb.ROLE_UNSPECIFIED), token.tables, token.id, token.operator
    )


class Authenticator:
    """Holds the valid tokens in memory, and reads them again every second."""

    def __init__(self, accounts: Accounts, *, required: bool, on_revoked: Callable[[set[str]], None]) -> None:
        self._accounts = accounts
        self._required = required
        self._on_revoked = on_revoked
        self._stored: dict[bytes, Caller] = {}
        self._issued: dict[bytes, Caller] = {}
        self._wanted = asyncio.Event()
        self._refreshed = asyncio.Event()
        self._current = True

    def issue(self, name: str, role: pb.Role.ValueType, operator: str = "") -> str:
        """A token that lasts as long as this process."""
        secret, token = new_token(name, role_name(role), operator=operator)
        self._issued[token.digest] = _caller(token)
        return secret

    async def identify(self, authorization: str) -> Caller:
        if not authorization:
            if self._required:
                raise Refused(
                    pb.REASON_BAD_TOKEN, "this service needs the header `authorization: Bearer TOKEN`"
                )
            return LOCAL
        scheme, _, secret = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Refused(pb.REASON_BAD_TOKEN, "the authorization header must read `Bearer TOKEN`")
        digest = _digest(secret.strip())
        if caller := self._stored.get(digest) or self._issued.get(digest):
            return caller
        # It may have been made a moment ago.
        self._wanted.set()
        try:
            await asyncio.wait_for(self._refreshed.wait(), _REFRESH_TIMEOUT_S)
        except TimeoutError:
            self._current = False
        if caller := self._stored.get(digest):
            return caller
        if not self._current:
            raise unavailable(phrase("token-cannot-be-checked"))
        raise Refused(pb.REASON_BAD_TOKEN, phrase("token-unknown"))

    async def refresh(self) -> None:
        tokens = await asyncio.to_thread(self._accounts.tokens)
        before, self._stored = self._stored, {t.digest: _caller(t) for t in tokens if t.revoked_ms is None}
        if revoked := {before[digest].token_id for digest in before.keys() - self._stored.keys()}:
            self._on_revoked(revoked)

    async def keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(_LEAST_BETWEEN_REFRESHES_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(_REFRESH_S):
                    await self._wanted.wait()
            self._wanted.clear()
            # Whoever asks from now on waits for the refresh after this one.
            waiting, self._refreshed = self._refreshed, asyncio.Event()
            try:
                await self.refresh()
                self._current = True
            except Exception as error:
                if self._current and not isinstance(error, StoreAway):
                    structlog.get_logger().error("cannot read the tokens", **fault(error))
                self._current = False
            waiting.set()
