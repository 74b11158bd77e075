"""The line in which calls wait for their turn at a wallet, and the pace at which it moves."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Hashable

# At this many answers in a second a wallet is not slow, however long the line for it is.
BRISK_PER_SECOND = 200


class Pace:
    def __init__(self) -> None:
        self._times_s: deque[float] = deque(maxlen=BRISK_PER_SECOND)

    def note(self) -> None:
        self._times_s.append(time.monotonic())

    @property
    def is_brisk(self) -> bool:
        return len(self._times_s) == BRISK_PER_SECOND and time.monotonic() - self._times_s[0] < 1


class Line:
    """A semaphore whose waiters can be sent to the front, or turned away."""

    def __init__(self, places: int) -> None:
        self._free = places
        self._waiting: OrderedDict[Hashable, tuple[float, asyncio.Future[bool]]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._waiting)

    async def enter(self, name: Hashable) -> bool:
        """False if it was turned away. Otherwise it must `leave`."""
        if self._free:
            self._free -= 1
            return True
        turn: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting[name] = (time.monotonic(), turn)
        try:
            return await turn
        except asyncio.CancelledError:
            self._waiting.pop(name, None)
            if not turn.cancelled() and turn.result():
                self.leave()
            raise

    def leave(self) -> None:
        while self._waiting:
            _, (_, turn) = self._waiting.popitem(last=False)
            if not turn.done():
                turn.set_result(True)
                return
        self._free += 1

    def send_to_front(self, name: Hashable) -> None:
        if name in self._waiting:
            self._waiting.move_to_end(name, last=False)

    def turn_away(self, waited_s: float) -> None:
        """Those who have waited that long."""
        since_s = time.monotonic() - waited_s
        for name in [name for name, (came_s, _) in self._waiting.items() if came_s <= since_s]:
            if not (turn := self._waiting.pop(name)[1]).done():
                turn.set_result(False)
