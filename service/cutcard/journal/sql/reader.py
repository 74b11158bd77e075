"""What all of a store's queries share: asking the database, and distrusting what it gives back."""

from collections.abc import Sequence
from functools import lru_cache

from cutcard.journal.index import escape, unescape
from cutcard.journal.sql.database import Database, Rows, marks
from cutcard.journal.store import WAY_OUT, Damaged

PAGE_ROWS = 256
_MAX_INT = 2**63 - 1
MAX_VALUES = 500


class Reader:
    def __init__(self, database: Database, name: str) -> None:
        self._run = database.run
        self._name = name

    def _among(self, select: str, values: Sequence[object], *before: object, ending: str = "") -> Rows:
        found: Rows = []
        for start in range(0, len(values), MAX_VALUES):
            some = values[start : start + MAX_VALUES]
            found += self._run(f"{select} IN ({marks(some)}) {ending}", [*before, *some])
        return found

    def _whole(self, value: object, table: str) -> int:
        if not isinstance(value, int):
            raise Damaged(
                f"{self._name} is damaged: table {table!r} has {value!r:.40} in place of a number. {WAY_OUT}"
            )
        return value


@lru_cache(maxsize=4096)
def table_named(stored: object) -> str:
    """Another spelling of a name would be missed by a search, so it must not pass for that table."""
    name = unescape(as_text(stored))
    return name if escape(name) == stored else repr(stored)


def bounded(number: int | None) -> int:
    """The nearest number that a database can hold. None is no upper limit."""
    return _MAX_INT if number is None else max(-_MAX_INT, min(number, _MAX_INT))


# SQLite lets an edit put a value of any type in any column. It is handed on, for the audit to find it wrong.
def as_bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()


def as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
