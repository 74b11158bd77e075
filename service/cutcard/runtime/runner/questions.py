"""Questions about a table that wait for its commit, so that no answer shows what is not on disk."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cutcard.phrases import phrase
from cutcard.refusal import unavailable

T = TypeVar("T")

_TIMEOUT_S = 3.0


class Questions:
    def __init__(self, table_id: str) -> None:
        self._id = table_id
        self._replies: list[Callable[[], None]] = []

    async def ask(self, question: Callable[[], T], *, in_vain: bool) -> T:
        """`in_vain` says that no commit will come."""
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def reply() -> None:
            if not answer.done():
                try:
                    answer.set_result(question())
                except Exception as error:
                    answer.set_exception(error)

        self._replies.append(reply)
        try:
            return await asyncio.wait_for(answer, 0 if in_vain else _TIMEOUT_S)
        except TimeoutError:
            raise unavailable(phrase("table-waits-for-store", table=self._id)) from None
        finally:
            with suppress(ValueError):
                self._replies.remove(reply)

    def answer(self) -> None:
        replies, self._replies = self._replies, []
        for reply in replies:
            reply()
