"""An emulated reader: takes cards from its caller, and sends their frames from its own thread."""

import os
import random
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Self

from cutcard_drivers import DriverError, tags
from cutcard_drivers.codecs import rfid
from cutcard_drivers.emulator.antenna import REPORT_EVERY_S, Antenna
from cutcard_drivers.emulator.cable import Cable, PtyCable, TcpCable
from cutcard_drivers.emulator.faults import Faults, damaged, fragments, noise
from cutcard_drivers.events import DECK
from cutcard_drivers.line import readable
from cutcard_drivers.registry import lookup

MAX_QUEUED = 10_000
_RESENDS = 2
_POLL_S, _LONGEST_POLL_S = 0.02, 2.0
_FRAGMENT_PAUSE_S = 0.001
_UNPLUGGED_S = 0.1
_DRAIN_TIMEOUT_S = 2.0
_NO_FAULTS = Faults()


class _Act(Enum):
    MISREAD = auto()
    CUT_CARD = auto()
    FIRST_CARD_AGAIN = auto()
    UNPLUG = auto()
    REPLUG = auto()


class EmulatedReader:
    """Acts are queued and happen in order, so none of these calls waits for the line.

    A read waits for the first host to open a newly plugged reader. Like a real one it is lost
    if it is made while the reader is unplugged, or after the host has gone.
    """

    def __init__(
        self,
        protocol: str,
        *,
        seed: int = 0,
        faults: Faults = _NO_FAULTS,
        link: Path | None = None,
        tcp: tuple[str, int] | None = None,
        card_table: Path | None = None,
    ) -> None:
        make_voice = lookup(protocol).voice
        if make_voice is None:
            raise DriverError(f"the {protocol} driver has no emulator")
        if link and tcp:
            raise DriverError("an emulated reader is on a pseudo-terminal or a TCP port, not both")
        if card_table and make_voice is not rfid.RfidVoice:
            raise DriverError("only the rfid emulator takes a card table")
        self._voice = rfid.RfidVoice(tags.load(card_table)) if card_table else make_voice()
        self._faults = faults
        self._random = random.Random(seed)
        # It has its own chances, since it draws on them by the clock.
        self._antenna = Antenna(random.Random(seed), self._voice.out_of_view_s)
        self._first_frame = b""
        self._cable: Cable = TcpCable(*tcp) if tcp else PtyCable(link)
        try:
            self._cable.plug()
        except OSError as error:
            self._cable.close()
            raise DriverError(f"cannot make {self._cable.address}: {error.strerror}") from None
        self.address = self._cable.address
        self._plugged = self._awaiting_host = True
        self._received = b""
        self._last_card, self._last_card_s = "", 0.0
        self._last_misread_s: float | None = None
        self._changed = threading.Condition()
        # Under that condition. An act leaves the queue when it is done.
        self._acts: deque[str | _Act] = deque()
        self._open = self._closed = False
        self._woken, self._wake = os.pipe()
        os.set_blocking(self._wake, False)
        self._thread = threading.Thread(target=self._run, name=f"emulated {protocol}", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def present(self, card: str) -> None:
        if card not in DECK:
            raise DriverError(f"{card!r} is not a card: write it like As or Td")
        self._queue(card)

    def misread(self) -> None:
        self._queue(_Act.MISREAD)

    def present_first_again(self) -> bool:
        """The very card that came out first comes out again. False if this format cannot tell."""
        if self._voice.out_of_view_s:
            self._queue(_Act.FIRST_CARD_AGAIN)
        return bool(self._voice.out_of_view_s)

    def cut_card(self) -> bool:
        """False if this format cannot report one."""
        if self._voice.has_cut_card:
            self._queue(_Act.CUT_CARD)
        return self._voice.has_cut_card

    def unplug(self) -> None:
        self._queue(_Act.UNPLUG)

    def replug(self) -> None:
        self._queue(_Act.REPLUG)

    def wait_until_sent(self, timeout_s: float) -> bool:
        """Block until every act so far has been done."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._acts, timeout_s)

    def close(self) -> None:
        """Stop at once. Acts still queued are dropped."""
        with self._changed:
            if self._closed:
                return
            self._closed = True
            self._wake_thread()
        self._thread.join()
        os.close(self._woken)
        os.close(self._wake)

    def _queue(self, act: str | _Act) -> None:
        with self._changed:
            if self._closed:
                raise DriverError("the emulated reader is closed")
            if len(self._acts) >= MAX_QUEUED:
                raise DriverError(f"the emulated reader already has {MAX_QUEUED} reads waiting")
            self._acts.append(act)
            self._wake_thread()

    def _wake_thread(self) -> None:
        with suppress(BlockingIOError):
            os.write(self._wake, b"\0")

    def _run(self) -> None:
        try:
            while not self._closed:
                if not self._wait(
                    lambda: bool(self._acts), REPORT_EVERY_S if self._antenna.has_tags else None
                ):
                    self._send(self._antenna.report(time.monotonic()))
                    continue
                self._do(self._acts[0])
                with self._changed:
                    self._acts.popleft()
                    self._changed.notify_all()
        finally:
            self._cable.close()

    def _wait(self, until: Callable[[], bool], timeout_s: float | None = None) -> bool:
        """Tend the cable until the condition holds. False on a timeout, or once closed."""
        deadline = None if timeout_s is None else time.monotonic() + timeout_s
        poll_s = _POLL_S
        while not self._closed:
            self._received = (self._received + self._cable.receive())[-256:]
            self._awaiting_host = self._awaiting_host and not self._cable.listening
            with self._changed:
                if self._open != self._cable.listening:
                    self._open = self._cable.listening
                    self._changed.notify_all()
                if until():
                    return True
                urgent = self._acts or self._open or self._cable.opening
            # Nothing signals that a host has opened a pseudo-terminal. A read wakes the thread, so an idle
            # reader can look seldom, and hundreds of them then cost nothing.
            poll_s = _POLL_S if urgent else min(2 * poll_s, _LONGEST_POLL_S)
            wait_s = None if deadline is None else deadline - time.monotonic()
            if wait_s is not None and wait_s <= 0:
                break
            descriptor = self._cable.descriptor()
            if self._cable.opening or (descriptor is None and self._plugged):
                wait_s = min(wait_s or poll_s, poll_s)
            watched = [self._woken] if descriptor is None else [self._woken, descriptor]
            if self._woken in readable(watched, wait_s):
                os.read(self._woken, 4096)
        return False

    def _pause(self, seconds: float) -> None:
        self._wait(lambda: False, seconds)

    def _strikes(self, rate: float) -> bool:
        return self._random.random() < rate

    def _do(self, act: str | _Act) -> None:
        match act:
            case _Act.UNPLUG:
                self._unplug()
            case _Act.REPLUG:
                self._replug()
            case _Act.CUT_CARD:
                self._transmit(self._voice.cut_card())
            case _Act.FIRST_CARD_AGAIN:
                if self._first_frame:
                    self._show(self._first_frame)
            case str(card) if not self._strikes(self._faults.misreads):
                if card == self._last_card:
                    self._space_from(self._last_card_s)
                self._show(self._voice.card(card))
                self._last_card, self._last_card_s, self._last_misread_s = card, time.monotonic(), None
            case _:
                if self._last_misread_s is not None:
                    self._space_from(self._last_misread_s)
                self._transmit(self._voice.misread())
                self._last_misread_s = time.monotonic()

    def _show(self, frame: bytes) -> None:
        """Sends a card's frame. A tag then lingers, and is reported in turn with those before it."""
        if not self._voice.out_of_view_s:
            self._transmit(frame)
            return
        self._first_frame = self._first_frame or frame
        self._pause(self._antenna.forgotten_at_s(frame) - time.monotonic())
        self._transmit(frame)
        self._antenna.lay(frame, time.monotonic())
        self._send(self._antenna.report(time.monotonic()))

    def _space_from(self, last_s: float) -> None:
        self._pause(last_s + self._voice.equal_spacing_s - time.monotonic())

    def _unplug(self) -> None:
        self._drain()
        self._cable.unplug()
        self._plugged = self._awaiting_host = False
        with self._changed:
            self._open = False

    def _replug(self) -> None:
        if not self._plugged:
            self._cable.plug()
            self._plugged = self._awaiting_host = True

    def _drain(self) -> None:
        """Let the host read what was sent: a pseudo-terminal forgets it when unplugged."""
        deadline = time.monotonic() + _DRAIN_TIMEOUT_S
        while self._cable.unread() and time.monotonic() < deadline and not self._closed:
            time.sleep(_FRAGMENT_PAUSE_S)

    def _transmit(self, frame: bytes) -> None:
        voice, faults = self._voice, self._faults
        if self._strikes(faults.unplugs) and self._plugged:
            self._await_host()
            self._unplug()
            self._pause(_UNPLUGGED_S)
            self._replug()
        self._await_host()
        before = noise(self._random) if self._strikes(faults.noise) else b""
        broken = self._strikes(faults.bad_checksums) and voice.has_checksum
        first = (voice.with_wrong_checksum(frame) or damaged(frame, self._random)) if broken else frame
        after = voice.repeat(frame) if self._strikes(faults.repeats) else b""
        data = before + first + frame * (voice.copies - 1) + (b"" if voice.answer_timeout_s else after)
        self._received = b""
        for index, piece in enumerate(
            fragments(data, self._random) if self._strikes(faults.fragments) else [data]
        ):
            if index:
                self._pause(_FRAGMENT_PAUSE_S)
            self._send(piece)
        if voice.answer_timeout_s:
            self._resend_until_accepted(frame, miss_an_answer=bool(after))
        if voice.equal_spacing_s:
            # The host's debounce runs from when it reads the code, however late that is.
            self._drain()

    def _await_host(self) -> None:
        self._wait(lambda: not (self._awaiting_host or self._cable.opening) or self._unplug_is_queued())

    def _unplug_is_queued(self) -> bool:
        return self._awaiting_host and _Act.UNPLUG in self._acts and not self._cable.opening

    def _send(self, data: bytes) -> None:
        while (
            data and self._cable.listening and not self._closed and (data := data[self._cable.send(data) :])
        ):
            self._pause(_POLL_S)

    def _resend_until_accepted(self, frame: bytes, *, miss_an_answer: bool) -> None:
        voice = self._voice
        for resends_left in range(_RESENDS, -1, -1):
            self._wait(
                lambda: voice.answer(self._received) is not None or not self._plugged, voice.answer_timeout_s
            )
            accepted = voice.answer(self._received)
            if (accepted and not miss_an_answer) or not resends_left:
                return
            miss_an_answer = miss_an_answer and not accepted
            self._received = b""
            self._send(voice.repeat(frame))
