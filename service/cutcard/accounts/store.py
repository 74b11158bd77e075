"""Tokens and players' details: kept beside the journal, changeable, and never exported. All calls block."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    # The SHA-256 of the secret.
    digest: bytes
    # Whom the journal names. Several tokens may share a name, so that one can replace another.
    name: str
    role: str
    # Empty for all.
    tables: tuple[str, ...]
    created_ms: int
    revoked_ms: int | None = None


@dataclass(frozen=True, slots=True)
class Player:
    # As the journal has it.
    reference: str
    name: str
    wallet_user: str
    wallet_token: str


class Accounts(Protocol):
    """Safe to open and to change while the service runs, from another process too."""

    def add_token(self, token: Token) -> None: ...

    def tokens(self) -> list[Token]:
        """All of them, revoked ones too, oldest first."""

    def revoke_token(self, token_id: str, time_ms: int) -> bool:
        """False if there is no such token, or it was revoked already."""

    def put_player(self, player: Player) -> None: ...

    def player(self, reference: str) -> Player | None:
        """Raises Damaged if the wallet account is not the one that was put."""

    def erase_player(self, reference: str) -> bool:
        """Removes the details, and overwrites them on disk where the database can."""

    def close(self) -> None: ...
