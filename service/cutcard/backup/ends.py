"""The two ends of a backup, a restore or a copy."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from cutcard.journal.sql.migrations import Schema
from cutcard.journal.sql.relations import Relation
from cutcard.journal.store import StoreInfo

COUNT = "SELECT count(*), coalesce(sum(n), 0) FROM (SELECT count(*) AS n FROM records GROUP BY tbl) AS sizes"


class Source(Protocol):
    """A store as it was at one moment."""

    info: StoreInfo
    is_backup: bool

    def count(self) -> tuple[int, int]:
        """How many tables, and how many records."""

    def rows(self, part: Schema, relation: Relation) -> Iterator[tuple[Any, ...]]:
        """As today's format has them, whatever the store's own."""


class Sink(Protocol):
    """A new store. Nothing can open it until its `with` block has ended well."""

    def load(self, part: Schema, relation: Relation, rows: Iterable[tuple[Any, ...]]) -> None: ...
