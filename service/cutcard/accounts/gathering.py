"""Lets the callers who ask while one blocking call is under way share the next, so that a rush costs few."""

import asyncio
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from concurrent.futures import Executor
from itertools import islice
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

# It keeps a statement within what a database takes.
_MAX_IN_A_CALL = 1_000


class Gatherer(Generic[K, V]):
    """It keeps nothing: each answer comes from a call that began after it was asked for."""

    def __init__(
        self, call: Callable[[Collection[K]], Mapping[K, V]], threads: Executor | None = None
    ) -> None:
        self._call = call
        self._threads = threads
        self._waiting: dict[K, list[asyncio.Future[V | Exception | None]]] = {}
        self._calling: asyncio.Task[None] | None = None

    def ask(self, key: K) -> "asyncio.Future[V | Exception | None]":
        """Gives None for a key that the call left out, and the call's exception if it failed."""
        answer: asyncio.Future[V | Exception | None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append(answer)
        if self._calling is None or self._calling.done():
            self._calling = asyncio.create_task(self._serve())
        return answer

    async def ask_all(self, keys: Iterable[K]) -> dict[K, V | Exception | None]:
        answers = {key: self.ask(key) for key in keys}
        return {key: await answer for key, answer in answers.items()}

    async def _serve(self) -> None:
        while self._waiting:
            asked = {key: self._waiting.pop(key) for key in list(islice(self._waiting, _MAX_IN_A_CALL))}
            found: Mapping[K, V | Exception]
            try:
                found = await asyncio.get_running_loop().run_in_executor(self._threads, self._call, asked)
            except Exception as error:
                found = dict.fromkeys(asked, error)
            for key, answers in asked.items():
                for answer in answers:
                    if not answer.done():
                        answer.set_result(found.get(key))
