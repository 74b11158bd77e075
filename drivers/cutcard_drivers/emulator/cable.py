"""The reader's end of an emulated line: a pseudo-terminal, or a TCP port like a device server's."""

import fcntl
import os
import select
import shutil
import socket
import struct
import tempfile
import termios
import time
import tty
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from cutcard_drivers import DriverError
from cutcard_drivers.line import readable

# pyserial empties the input as the last step of opening. A host that never does is trusted after this long.
_OPEN_WITHOUT_FLUSH_S = 1.0


class Cable(Protocol):
    address: str
    opening: bool
    """A host has the line, and may yet discard what is sent."""
    listening: bool

    def plug(self) -> None: ...
    def unplug(self) -> None: ...
    def close(self) -> None: ...

    def descriptor(self) -> int | None:
        """What to wait on for news of the host; None if that has to be polled for."""

    def receive(self) -> bytes:
        """What the host has sent. Brings `opening` and `listening` up to date, and never waits."""

    def send(self, data: bytes) -> int:
        """How many of the bytes the line took."""

    def unread(self) -> bool:
        """Whether the host is known to have bytes left to read."""


class PtyCable:
    """Each plugging makes a new pseudo-terminal, so the address is a link, as in /dev/serial/by-id."""

    def __init__(self, link: Path | None) -> None:
        if link is not None and os.path.lexists(link) and not _is_pty_link(link):
            raise DriverError(f"{link} already exists: name a new path for the emulated reader")
        self._directory = None if link else tempfile.mkdtemp(prefix="cutcard-reader-")
        self._link = link.absolute() if link else Path(self._directory or "", "port")
        self.address = str(self._link)
        self.opening = self.listening = False
        self._master: int | None = None
        self._device = ""
        self._opened_s = 0.0

    def plug(self) -> None:
        if self._master is not None:
            return
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self._device = os.ttyname(slave)
        os.close(slave)
        os.set_blocking(self._master, False)
        # Packet mode tells this end when the host flushes its input.
        fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(self._device)

    def unplug(self) -> None:
        if self._master is not None:
            with suppress(OSError):
                if os.readlink(self._link) == self._device:
                    self._link.unlink()
            os.close(self._master)
        self._master = None
        self.opening = self.listening = False

    def close(self) -> None:
        self.unplug()
        if self._directory:
            shutil.rmtree(self._directory, ignore_errors=True)

    def descriptor(self) -> int | None:
        return self._master if self.listening or self.opening else None

    def receive(self) -> bytes:
        if self._master is None:
            return b""
        received, flushed = b"", False
        with suppress(OSError):
            while packet := os.read(self._master, 4096):
                received += packet[1:]
                flushed = flushed or bool(packet[0] & termios.TIOCPKT_FLUSHREAD)
        poller = select.poll()
        poller.register(self._master, select.POLLHUP)
        if poller.poll(0):
            self.opening = self.listening = False
        elif not self.listening:
            if not self.opening:
                self._opened_s = time.monotonic()
            self.listening = flushed or time.monotonic() - self._opened_s > _OPEN_WITHOUT_FLUSH_S
            self.opening = not self.listening
        return received

    def send(self, data: bytes) -> int:
        try:
            return 0 if self._master is None else os.write(self._master, data)
        except OSError:
            return 0

    def unread(self) -> bool:
        if not self.listening:
            return False
        try:
            slave = os.open(self._device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        except OSError:
            return False
        try:
            return bool(readable([slave], 0))
        finally:
            os.close(slave)


def _is_pty_link(path: Path) -> bool:
    return path.is_symlink() and os.readlink(path).startswith("/dev/pts/")


class TcpCable:
    """Serves one host at a time; a new one displaces the old, as on many device servers."""

    opening = False

    def __init__(self, host: str, port: int) -> None:
        self._socket = self._bind(host, port)
        self._endpoint = host, self._socket.getsockname()[1]
        self.address = f"socket://{f'[{host}]' if ':' in host else host}:{self._endpoint[1]}"
        self.listening = False
        self._plugged = False
        self._host: socket.socket | None = None

    @staticmethod
    def _bind(host: str, port: int) -> socket.socket:
        server = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        server.setblocking(False)
        try:
            server.bind((host, port))
        except OSError as error:
            server.close()
            raise DriverError(f"cannot listen on {host}:{port}: {error.strerror}") from None
        return server

    def plug(self) -> None:
        self._socket.listen()
        self._plugged = True

    def unplug(self) -> None:
        # Bound but not listening: connections are refused, and the port's number is not given away.
        self._socket.close()
        self._socket = self._bind(*self._endpoint)
        self._plugged = False
        self._hang_up()

    def close(self) -> None:
        self._socket.close()
        self._hang_up()

    def descriptor(self) -> int | None:
        if self._host is not None:
            return self._host.fileno()
        return self._socket.fileno() if self._plugged else None

    def receive(self) -> bytes:
        if self._plugged:
            with suppress(OSError):
                host, _ = self._socket.accept()
                self._hang_up()
                host.setblocking(False)
                host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._host, self.listening = host, True
        if self._host is None or not readable([self._host.fileno()], 0):
            return b""
        with suppress(OSError):
            if received := self._host.recv(4096):
                return received
        self._hang_up()
        return b""

    def send(self, data: bytes) -> int:
        try:
            return 0 if self._host is None else self._host.send(data)
        except OSError:
            return 0

    def unread(self) -> bool:
        return False

    def _hang_up(self) -> None:
        if self._host is not None:
            self._host.close()
        self._host, self.listening = None, False
