"""What the shared SQL needs of a database, and a pool of connections to one."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, Protocol, TypeVar

from cutcard.journal.store import StoreError

Rows = list[tuple[Any, ...]]


class Database(Protocol):
    def run(self, sql: str, values: Sequence[object] = ()) -> Rows:
        """Runs one statement, with `?` for each value, as its own transaction. Raises only StoreError."""

    def close(self) -> None: ...


class _Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=_Closable)


class Pool(Generic[C]):
    """Lends up to `size` connections, each to one thread at a time, and makes them as they are needed."""

    def __init__(self, connect: Callable[[], C], size: int) -> None:
        self._connect = connect
        self._slots = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._idle: list[C] = []
        self._closed = False

    @contextmanager
    def lend(self) -> Iterator[C]:
        """A connection that raised is closed, since its state is not known."""
        with self._slots:
            with self._lock:
                if self._closed:
                    raise StoreError("the store has been closed")
                connection = self._idle.pop() if self._idle else None
            if connection is None:
                connection = self._connect()
            try:
                yield connection
            except BaseException:
                connection.close()
                raise
            with self._lock:
                self._idle.append(connection)
            if self._closed:
                self.drop_idle()

    def drop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def close(self) -> None:
        self._closed = True
        self.drop_idle()


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def hop(column: str, relation: str) -> str:
    """Starts a statement with `hop(name)`: each value of an indexed column once, and then a NULL.

    DISTINCT would read every row. This hops from one value to the next.
    """
    least = f"SELECT min({column}) FROM {relation}"
    return (
        f"WITH RECURSIVE hop(name) AS ({least} UNION ALL"
        f" SELECT ({least} WHERE {column} > name) FROM hop WHERE name IS NOT NULL)"
    )
