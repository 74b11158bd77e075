"""Hears a reader for an installer, with hints, until Ctrl-C."""

import math
import signal
import time
from collections.abc import Iterator

import click

from cutcard.text import printable
from cutcard_drivers.events import ReaderEvent
from cutcard_drivers.installing.diagnosis import Diagnosis
from cutcard_drivers.installing.listening import Listener
from cutcard_drivers.port import PortSettings


def tell(text: str) -> None:
    click.echo(printable(text), err=True)


def stopped_by_signals(settings: PortSettings) -> Listener:
    listener = Listener(settings, tell)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: listener.stop())
    return listener


def listen(settings: PortSettings, prompt: str, idle_s: float = math.inf) -> Iterator[ReaderEvent | bytes]:
    """What the reader sends, with a hint on the way if it makes no sense."""
    diagnosis, told = Diagnosis(settings.protocol, settings.codec()), {""}
    with stopped_by_signals(settings) as listener:
        tell(f"Listening on {settings.address}. {prompt}")
        for heard in listener.hear(idle_s):
            yield heard
            if isinstance(heard, bytes):
                diagnosis.take_bytes(heard)
            else:
                diagnosis.take_event(heard, time.monotonic())
            if (hint := diagnosis.hint()) not in told:
                told.add(hint)
                tell(f"hint: {hint}")
