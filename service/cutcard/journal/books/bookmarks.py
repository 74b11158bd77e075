"""Bookmarks: the signed statements that fix an operator's gaming days. They are only ever added to."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from hashlib import sha256
from typing import Self

from cutcard.journal.books.calendar import MIDNIGHT_UTC, GamingDay
from cutcard.journal.integrity.tree import verifiers
from cutcard.journal.store import WAY_OUT, Damaged, Store, StoredBookmark
from cutcard.journal.tlog.notes import Signer, Verifier, sign_note

_TITLE = "cutcard bookmark v1"


@dataclass(frozen=True, slots=True)
class Bookmark:
    """An operator's books as they stood when a day was closed, or when its calendar changed."""

    operator: str
    # From 1. An operator that has no bookmark yet stands at 0.
    place: int = 0
    made_ms: int = 0
    # For the days that are still open.
    calendar: GamingDay = MIDNIGHT_UTC
    # This day and all before it are closed.
    closed: date | None = None
    # Each table's last record that is in a closed day, or from before the operator's time.
    booked: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def opened(cls, stored: StoredBookmark, store_id: str, keys: Sequence[Verifier]) -> Self:
        text = _signed_text(store_id, stored.operator, stored.place, stored.body)
        if not (stored.note.startswith(text) and any(key.signed(stored.note) for key in reversed(keys))):
            raise _damaged(stored.operator, stored.place, "is not as it was signed")
        body = json.loads(stored.body)
        calendar = GamingDay(time.fromisoformat(body["starts"]), body["timezone"])
        closed = date.fromisoformat(body["closed"]) if body["closed"] else None
        return cls(stored.operator, stored.place, body["made_ms"], calendar, closed, body["booked"])

    def signed(self, store_id: str, signer: Signer) -> StoredBookmark:
        fields = {
            "made_ms": self.made_ms,
            "starts": self.calendar.starts.isoformat(),
            "timezone": self.calendar.timezone,
            "closed": self.closed and self.closed.isoformat(),
            "booked": dict(self.booked),
        }
        body = json.dumps(fields, separators=(",", ":"), sort_keys=True)
        note = sign_note(_signed_text(store_id, self.operator, self.place, body), signer)
        return StoredBookmark(self.operator, self.place, body, note)


def bookmarks(store: Store, operator: str) -> Iterator[Bookmark]:
    """Oldest first, from the one at place 0. Raises Damaged at one that is missing or was changed."""
    for place in range(store.last_bookmarks().get(operator, 0) + 1):
        yield bookmark_at(store, operator, place)


def bookmark_at(store: Store, operator: str, place: int) -> Bookmark:
    if not place:
        return Bookmark(operator)
    if stored := store.bookmark(operator, place):
        return Bookmark.opened(stored, store.info.id, verifiers(store.keys()))
    raise _damaged(operator, place, "is missing")


def operators_with_books(store: Store) -> list[str]:
    """The gateways that no operator names always have books, under the name ""."""
    return sorted({"", *store.operators(), *store.last_bookmarks()})


def _signed_text(store_id: str, operator: str, place: int, body: str) -> str:
    # A note is short, and a studio may have many tables.
    return f"{_TITLE}\n{store_id}/{operator}/{place}\n{sha256(body.encode(errors='replace')).hexdigest()}\n"


def _damaged(operator: str, place: int, problem: str) -> Damaged:
    whose = f"operator {operator[:40]!r}" if operator else "the default operator"
    return Damaged(f"the gaming days of {whose} are damaged: bookmark {place} {problem}. {WAY_OUT}")
