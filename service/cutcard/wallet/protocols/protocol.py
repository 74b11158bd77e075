"""What a wallet protocol must provide: it writes calls as requests and reads the replies, with no I/O."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from cutcard.errors import CutcardError
from cutcard.wallet.protocols.calls import Call, Reply, Status

MAX_BODY_BYTES = 65_536

Fields = Mapping[str, Any]
Sign = Callable[[bytes], str]
Verify = Callable[[bytes, str], bool]


class Trait(Enum):
    """What some protocols ask of a wallet and others do not. The check and the reference wallet obey them."""

    # An id that comes again with other content is refused. Otherwise it is a repeat.
    REFUSES_DUPLICATES = auto()
    # A win names its bet, which must exist and be in the same currency.
    WIN_NEEDS_BET = auto()
    # Each call carries a game token, which may be unknown or expired.
    CHECKS_TOKENS = auto()
    # Rolling back a win takes no more than the balance. Otherwise it may leave a debt.
    STOPS_AT_ZERO = auto()
    # There is a call that closes a round and moves nothing.
    CLOSES_ROUNDS = auto()
    # A repeat is answered with the balance that the first answer gave.
    REPEATS_FIRST_ANSWER = auto()


@dataclass(frozen=True, slots=True)
class Request:
    """A POST of JSON."""

    # Under the wallet's base address, with no slash in front.
    path: str
    fields: Fields


@dataclass(frozen=True, slots=True)
class Response:
    http_status: int
    # None unless the body was a JSON object.
    fields: Fields | None


class WalletProtocol(ABC):
    """One instance serves every wallet that speaks it, from any thread, so it keeps no state."""

    # The most decimal places that an amount can have, up to 8.
    decimal_places: int
    signature_header: str
    # The config key that names the file to sign with: "key" or "secret_file".
    key_setting: str
    traits: frozenset[Trait] = frozenset()

    def check_currency(self, currency: str, decimal_places: int) -> None:
        """Raises CutcardError, saying why, unless the protocol can carry the currency."""
        if decimal_places > self.decimal_places:
            raise CutcardError(
                f"it has {decimal_places} decimal places, and {self.decimal_places} is the most"
            )

    # cutcard's side.

    @abstractmethod
    def signer(self, key: Path) -> Sign:
        """Raises CutcardError if the file will not do."""

    @abstractmethod
    def write_request(self, call: Call) -> Request | None:
        """One attempt at the call. None if the wallet need not hear of it, and it then counts as taken."""

    @abstractmethod
    def read_reply(self, request: Request, response: Response) -> Reply:
        """Believes the response only if it is a well-formed answer to this very request."""

    # The wallet's side, for the reference wallet.

    paths: tuple[str, ...]

    @abstractmethod
    def verifier(self, key: Path) -> Verify:
        """Says whether a signature is that of a body."""

    @abstractmethod
    def read_request(self, request: Request) -> Sequence[Call] | Status:
        """The calls to book, all or none and at least one, or why the request is refused."""

    @abstractmethod
    def write_reply(self, request: Request, reply: Reply) -> Response:
        """The request has no fields if it could not be trusted or parsed, and the reply is then a refusal."""


def encode(fields: Fields | None) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def decode(body: bytes) -> Fields | None:
    """The JSON object, if that is what the body is."""
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
