"""A reader's port that looks after itself: one thread that opens, decodes, answers and reconnects."""

import math
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cutcard_drivers import DriverError, card_table
from cutcard_drivers.driver import Codec
from cutcard_drivers.events import Kind, ReaderEvent
from cutcard_drivers.flood import ReadBudget
from cutcard_drivers.framing import PLAIN, Framing
from cutcard_drivers.line import Dialer, Line, LineError, readable
from cutcard_drivers.registry import lookup

_MIN_BAUD, _MAX_BAUD = 50, 4_000_000
_FIRST_RETRY_S, _LAST_RETRY_S = 0.05, 2.0
# More than the kernel holds for a serial line, so only an endless flood makes `sync` stop short.
_MAX_READS_IN_A_DRAIN = 64
# No dealer comes near these. Bytes that make no report cost time too.
REPORTS_PER_SECOND, REPORTS_IN_A_BURST = 10, 500
_BYTES_FOR_A_REPORT = 500
_CLOSE_TIMEOUT_S, _CLOSE_WHILE_DOWN_TIMEOUT_S = 10.0, 0.5


def make_codec(protocol: str, table: Path | None = None, framing: Framing = PLAIN) -> Codec:
    driver = lookup(protocol)
    if driver.line_codec:
        return driver.line_codec(table, framing)
    if framing != PLAIN:
        raise DriverError(f"prefix, ignore and repeat_ms are for barcode and rfid, not {protocol}")
    if table is None:
        return driver.codec(card_table.STANDARD)
    if not driver.uses_card_table:
        raise DriverError(f"a {protocol} reader names its cards itself: leave out the card table")
    return driver.codec(card_table.load(table))


@dataclass(frozen=True)
class PortSettings:
    protocol: str
    address: str
    baud: int | None = None
    card_table: Path | None = None
    framing: Framing = PLAIN
    rtscts: bool = False

    def check(self) -> None:
        """Raise DriverError for anything wrong that can be seen without opening the port."""
        self.codec()
        self.dialer()

    def codec(self) -> Codec:
        return make_codec(self.protocol, self.card_table, self.framing)

    def dialer(self) -> Dialer:
        if self.baud is not None and not _MIN_BAUD <= self.baud <= _MAX_BAUD:
            raise DriverError(f"baud must be {_MIN_BAUD} to {_MAX_BAUD}, such as 9600, not {self.baud}")
        return Dialer(self.address, self.baud or lookup(self.protocol).baud, rtscts=self.rtscts)


class _Flooded(Exception):
    pass


class _ListeningClock:
    """Monotonic time, less the spells in which this thread was held up with bytes waiting.

    Otherwise a tag that lay in view through a stall would seem to have gone and come back.
    """

    def __init__(self, quiet_s: float) -> None:
        self._quiet_s = quiet_s
        self._heard_s = math.inf
        self._stalled_s = 0.0

    def heard(self, now_s: float) -> float:
        # A thread that was running would have found the line quiet by then.
        self._stalled_s += max(0.0, now_s - self._heard_s - self._quiet_s)
        self._heard_s = now_s
        return now_s - self._stalled_s

    def fell_quiet(self) -> float:
        self._heard_s = math.inf
        return time.monotonic() - self._stalled_s


class ReaderPort:
    """Calls `on_event` for each event in order, and `on_connection(up, why)` at a change, on its own thread.

    `last_stored` is the `raw` of the last read that an earlier process stored. A reader that missed
    its acknowledgement sends that read again, and it is then known for a repeat. `on_bytes` is shown
    the bytes before they are decoded.

    A flooded line is treated as a lost one: it is closed, with a gap on each side, and opened again later.
    """

    def __init__(
        self,
        settings: PortSettings,
        on_event: Callable[[ReaderEvent], None],
        on_connection: Callable[[bool, str], None],
        *,
        last_stored: bytes = b"",
        on_bytes: Callable[[bytes], None] = lambda _: None,
    ) -> None:
        self._settings = settings
        self._codec = settings.codec()
        self._dialer = settings.dialer()
        self._budget = ReadBudget(REPORTS_PER_SECOND, REPORTS_IN_A_BURST)
        self._clock = _ListeningClock(self._codec.quiet_s)
        self._on_event = on_event
        self._on_connection = on_connection
        self._on_bytes = on_bytes
        self._thread = threading.Thread(target=self._run, name=f"reader {settings.address}", daemon=True)
        self._closing = threading.Event()
        self._lock = threading.Lock()
        # Under the lock. The pipe that wakes the thread exists only while the port is open.
        self._wake: int | None = None
        self._syncs: list[Callable[[], None]] = []
        self._stored: list[ReaderEvent] = []
        for event in self._codec.feed(last_stored) + self._codec.flush():
            self._codec.stored(event)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Deliver what has arrived, then let go of the port."""
        self._closing.set()
        with self._lock:
            up = self._wake_thread()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            # A thread that is still dialling has nothing to deliver, and will end by itself.
            self._thread.join(_CLOSE_TIMEOUT_S if up else _CLOSE_WHILE_DOWN_TIMEOUT_S)

    def stored(self, event: ReaderEvent) -> None:
        """The event is on disk: acknowledge it, if the reader expects that."""
        if event.receipt:
            with self._lock:
                self._stored.append(event)
                self._wake_thread()

    def sync(self, done: Callable[[], None]) -> None:
        """Call `done` once every byte already here has been decoded; from this call if the port is closed."""
        with self._lock:
            if self._wake_thread():
                self._syncs.append(done)
                return
        done()

    def _wake_thread(self) -> bool:
        if self._wake is None:
            return False
        with suppress(BlockingIOError):
            os.write(self._wake, b"\0")
        return True

    def _run(self) -> None:
        retry_s, was_down = _FIRST_RETRY_S, False
        try:
            while not self._closing.is_set():
                try:
                    line = self._dialer.open()
                except (LineError, OSError) as error:
                    if not was_down and not self._closing.is_set():
                        self._on_connection(False, str(error))
                else:
                    opened_s = time.monotonic()
                    self._hold(line, was_down)
                    # A device server that accepts and hangs up at once must not be dialled in a tight loop.
                    if time.monotonic() - opened_s > _LAST_RETRY_S:
                        retry_s = _FIRST_RETRY_S
                was_down = True
                self._closing.wait(retry_s)
                retry_s = min(2 * retry_s, _LAST_RETRY_S)
        finally:
            self._dialer.release()

    def _hold(self, line: Line, was_down: bool) -> None:
        """Serve one open line until it is lost or the port is closed."""
        pipe: tuple[int, ...] = ()
        try:
            pipe = woken, wake = os.pipe()
            os.set_blocking(wake, False)
            with self._lock:
                if self._closing.is_set():
                    return
                self._wake = wake
            if was_down:
                self._on_event(
                    ReaderEvent(Kind.GAP, detail="the reader is back, and a card may have gone by")
                )
            self._on_connection(True, f"opened {self._settings.address}")
            self._listen(line, woken)
            self._deliver(self._codec.flush())
        except _Flooded:
            self._codec.flush()
            self._lost(
                f"the reader's line is flooded, past its limit of {REPORTS_PER_SECOND} reports a second:"
                " check its cable, protocol and baud"
            )
        except LineError as error:
            self._deliver(self._codec.flush())
            self._lost(str(error))
        except Exception as error:
            # A faulty driver must not leave a deaf port that looks well. Its message could quote a card.
            self._lost(f"the reader's driver failed with {type(error).__name__}")
        finally:
            line.close()
            with self._lock:
                self._wake = None
                syncs, self._syncs = self._syncs, []
            for descriptor in pipe:
                os.close(descriptor)
            for done in syncs:
                done()

    def _lost(self, why: str) -> None:
        self._on_event(ReaderEvent(Kind.GAP, detail="the reader was lost"))
        self._on_connection(False, why)

    def _listen(self, line: Line, woken: int) -> None:
        quiet_at_s: float | None = None
        self._acknowledge()
        self._codec.opened()
        # A codec reads no clock, so this tells it when.
        self._deliver(self._codec.feed(b"", self._clock.fell_quiet()))
        while True:
            closing = self._closing.is_set()
            with self._lock:
                syncs_due = len(self._syncs)
            if self._drain(line):
                quiet_at_s = time.monotonic() + self._codec.quiet_s
            elif quiet_at_s is not None and time.monotonic() >= quiet_at_s:
                quiet_at_s = None
                self._clock.fell_quiet()
                self._deliver(self._codec.flush())
            self._acknowledge()
            self._answer(line)
            with self._lock:
                syncs, self._syncs = self._syncs[:syncs_due], self._syncs[syncs_due:]
            for done in syncs:
                self._budget.synced()
                done()
            if closing:
                return
            timeout_s = None if quiet_at_s is None else quiet_at_s - time.monotonic()
            if woken in readable([line.fileno(), woken], timeout_s):
                os.read(woken, 4096)

    def _answer(self, line: Line) -> None:
        if answer := self._codec.take_output():
            line.write(self._codec.wake_up)
            time.sleep(self._codec.wake_up_s)
            line.write(answer)

    def _drain(self, line: Line) -> bool:
        heard = False
        for _ in range(_MAX_READS_IN_A_DRAIN):
            now_s = time.monotonic()
            if (data := line.read()) is None:
                break
            heard = heard or bool(data)
            self._on_bytes(data)
            for event in self._codec.feed(data, self._clock.heard(now_s) if data else None):
                self._spend(1)
                self._deliver([event])
            self._spend(len(data) / _BYTES_FOR_A_REPORT)
        return heard

    def _spend(self, reports: float) -> None:
        if self._budget.spend(reports):
            raise _Flooded

    def _acknowledge(self) -> None:
        with self._lock:
            stored, self._stored = self._stored, []
        for event in stored:
            self._codec.stored(event)

    def _deliver(self, events: list[ReaderEvent]) -> None:
        for event in events:
            self._on_event(event)
            if event.restarted:
                self._on_event(ReaderEvent(Kind.GAP, detail="the reader restarted"))
            elif event.kind is Kind.NOISE and len(event.raw) > self._codec.harmless_noise_bytes:
                self._on_event(ReaderEvent(Kind.GAP, detail="a burst of noise may have hidden a read"))
