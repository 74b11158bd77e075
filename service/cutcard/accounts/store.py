"""Tokens and players' details: kept beside the journal, changeable, and never exported. All calls block."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from cutcard import v1 as pb
from cutcard.journal.store import Damaged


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
    # For an auditor who may see only this operator's players.
    operator: str = ""


@dataclass(frozen=True, slots=True)
class Player:
    # As the journal has it.
    reference: str
    name: str
    wallet_user: str
    wallet_token: str


@dataclass(frozen=True, slots=True)
class Restrictions:
    """What an operator has set for a player. It outlives erasure, so that a self-exclusion does."""

    blocked: bool = False
    limits: tuple[pb.Limits, ...] = ()


@dataclass(frozen=True, slots=True)
class BalanceNote:
    """A player's balance just before an amendment's transfer was sent."""

    transfer: str
    reference: str
    # Empty if the wallet did not tell it.
    balance: str


class Accounts(Protocol):
    """Safe to open and to change while the service runs, from another process too."""

    def add_token(self, token: Token) -> None: ...

    def tokens(self) -> list[Token]:
        """All of them, revoked ones too, oldest first."""

    def revoke_token(self, token_id: str, time_ms: int) -> bool:
        """False if there is no such token, or it was revoked already."""

    def put_player(self, *players: Player) -> None:
        """In one write. Of two with one reference, the later stands."""

    def players(self, references: Collection[str]) -> dict[str, Player | Damaged]:
        """Those who are registered, each as `player` gives or raises it."""

    def player(self, reference: str) -> Player | None:
        """Raises Damaged if the wallet account is not the one that was put."""

    def erase_player(self, reference: str) -> bool:
        """Removes the details, sessions and balances, and overwrites them on disk where the database can."""

    def open_sessions(self, references: Collection[str], time_ms: int) -> dict[str, str]:
        """For each player who is registered, the id of a session: a lasting copy of their present details."""

    def session(self, reference: str, session_id: str) -> Player | None:
        """The details that the session was opened with, less the name. Raises Damaged as `player` does."""

    def sessions(self, sessions: Collection[tuple[str, str]]) -> dict[tuple[str, str], Player | Damaged]:
        """By reference and session id, each as `session` gives or raises it."""

    def newest_token(self, reference: str, wallet_user: str) -> str | None:
        """The last that the player was registered with for that account."""

    def note_balances(self, notes: Collection[BalanceNote]) -> dict[BalanceNote, str]:
        """Keeps each transfer's first note. Gives the balance of that one, for those that came too late."""

    def forget_balances(self, transfers: Collection[str]) -> dict[str, bool]:
        """Gives those that had a note."""

    def restrictions(self, references: Collection[str]) -> dict[str, Restrictions]:
        """For those who have any."""

    def block(self, references: Collection[str], blocked: bool) -> None: ...

    def set_limits(self, references: Collection[str], limits: Sequence[pb.Limits]) -> None:
        """Replaces all that the players had."""

    def close(self) -> None: ...
