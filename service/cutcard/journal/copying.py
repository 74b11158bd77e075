"""The two ends of a transfer of a whole store."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from cutcard.journal.sql.schema import Relation
from cutcard.journal.store import StoreInfo

COUNT = "SELECT count(*), coalesce(sum(n), 0) FROM (SELECT count(*) AS n FROM records GROUP BY tbl) AS sizes"


class Source(Protocol):
    """A store as it was at one moment."""

    info: StoreInfo
    is_backup: bool

    def count(self) -> tuple[int, int]:
        """How many tables, and how many records."""

    def rows(self, relation: Relation) -> Iterator[tuple[Any, ...]]: ...


class Sink(Protocol):
    """A new store. Nothing can open it until its `with` block has ended well."""

    def load(self, relation: Relation, rows: Iterable[tuple[Any, ...]]) -> None: ...
