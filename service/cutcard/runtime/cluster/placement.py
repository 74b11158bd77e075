"""Which node should run a table. Every node works out the same answer from the same roster."""

import hashlib
from collections.abc import Iterable

from cutcard.journal.store import Member


def preferred(table: str, members: Iterable[Member]) -> str | None:
    """The incarnation with the highest hash for the table, so that a change of members moves few tables."""
    willing = [member for member in members if table in member.tables and not member.leaving]
    return max(willing, key=lambda member: _weight(table, member)).incarnation if willing else None


def _weight(table: str, member: Member) -> tuple[bytes, str]:
    # The incarnation only breaks a tie, so that a restarted node gets the same tables back.
    return hashlib.sha256(f"{table} {member.name} {member.address}".encode()).digest(), member.incarnation
