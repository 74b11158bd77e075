"""Opens and locks the line to a reader: a local serial device, or a connection to a device server.

A line is read through its descriptor. pyserial's own `read` uses select(), which fails above descriptor 1023.
"""

import errno
import fcntl
import os
import select
import socket
import sys
import termios
import time
from abc import ABC, abstractmethod
from contextlib import suppress

import serial
from serial.tools.list_ports import comports

from cutcard_drivers import DriverError
from cutcard_drivers.address import DevicePath, DeviceServer, UsbSerialNumber, parse_address
from cutcard_drivers.rfc2217 import Rfc2217, escape

_CONNECT_TIMEOUT_S = 5.0
_READ_BYTES = 4096
# A device server that loses power sends nothing: these find it dead in about five seconds.
_KEEPALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}


class LineError(DriverError):
    """The line cannot be opened, or has been lost."""


class LineInUse(LineError):
    def __init__(self, address: str) -> None:
        super().__init__(f"{address} is in use by a table, an agent or another program: stop that first")


def readable(descriptors: list[int], timeout_s: float | None) -> set[int]:
    """Those that have bytes or have failed, as soon as there is one."""
    poller = select.poll()
    for descriptor in descriptors:
        poller.register(descriptor, select.POLLIN)
    return {
        descriptor for descriptor, _ in poller.poll(None if timeout_s is None else max(timeout_s, 0) * 1000)
    }


def _reason(error: BaseException) -> str:
    number = error.args[0] if error.args else None
    if isinstance(number, int) and number > 0:
        hint = " (is this user in the dialout group?)" if number == errno.EACCES else ""
        return os.strerror(number) + hint
    return str(getattr(error, "strerror", None) or error)


class Line(ABC):
    @abstractmethod
    def fileno(self) -> int: ...

    @abstractmethod
    def close(self) -> None: ...

    def read(self) -> bytes | None:
        """Some of the bytes that have arrived, or None if none has. Never waits."""
        if not readable([self.fileno()], 0):
            return None
        try:
            data = os.read(self.fileno(), _READ_BYTES)
        except BlockingIOError:
            return None
        except OSError as error:
            raise LineError(f"the line failed: {_reason(error)}") from None
        if not data:
            raise LineError("the reader was unplugged, or its device server hung up")
        return data

    def write(self, data: bytes) -> None:
        """Never waits or fails: an unanswered reader asks again, and `read` reports a loss in its turn."""
        if data:
            with suppress(OSError):
                os.write(self.fileno(), data)


class _SerialLine(Line):
    def __init__(self, path: str, baud: int, rtscts: bool) -> None:
        try:
            self._port = serial.Serial(path, baud, rtscts=rtscts, exclusive=True)
        except (OSError, termios.error, ValueError) as error:
            if error.args and error.args[0] in (errno.EAGAIN, errno.EBUSY):
                raise LineInUse(path) from None
            reason = "it is not a serial port" if "Could not configure" in str(error) else _reason(error)
            raise LineError(f"cannot open {path}: {reason}") from None
        # pyserial's lock binds only those who ask for it; this keeps `cat` and ModemManager out too.
        # On a pseudo-terminal the flag would outlive a killed process and bar its restart.
        if not os.path.realpath(path).startswith("/dev/pts/"):
            with suppress(OSError):
                fcntl.ioctl(self.fileno(), termios.TIOCEXCL)

    def fileno(self) -> int:
        return self._port.fileno()

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()


class _SocketLine(Line):
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEPALIVE.items():
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()


class _Rfc2217Line(_SocketLine):
    def __init__(self, connection: socket.socket, baud: int, rtscts: bool) -> None:
        super().__init__(connection)
        self._telnet = Rfc2217(baud, rtscts=rtscts)
        self._early = b""
        super().write(self._telnet.take_output())
        deadline = time.monotonic() + _CONNECT_TIMEOUT_S
        while not self._telnet.agreed:
            if time.monotonic() > deadline or len(self._early) > _READ_BYTES:
                raise LineError("the device server does not speak RFC 2217: try socket://")
            readable([self.fileno()], deadline - time.monotonic())
            self._early += self._receive() or b""

    def read(self) -> bytes | None:
        early, self._early = self._early, b""
        return early or self._receive()

    def write(self, data: bytes) -> None:
        super().write(escape(data))

    def _receive(self) -> bytes | None:
        if (received := super().read()) is None:
            return None
        data = self._telnet.feed(received)
        super().write(self._telnet.take_output())
        return data


class Dialer:
    """Opens one address, as often as asked. A device server stays claimed between lines, until `release`."""

    def __init__(self, address: str, baud: int, *, rtscts: bool = False) -> None:
        self._text = address
        self._address = parse_address(address)
        if rtscts and isinstance(self._address, DeviceServer) and not self._address.rfc2217:
            raise DriverError("socket:// cannot set RTS/CTS: set it on the device server, or use rfc2217://")
        self._baud = baud
        self._rtscts = rtscts
        self._claims: dict[str, socket.socket] = {}

    def open(self) -> Line:
        match self._address:
            case DevicePath(path):
                return _SerialLine(path, self._baud, self._rtscts)
            case UsbSerialNumber(number):
                return _SerialLine(_usb_device(number), self._baud, self._rtscts)
            case DeviceServer() as server:
                return self._connect(server)

    def release(self) -> None:
        while self._claims:
            self._claims.popitem()[1].close()

    def _connect(self, server: DeviceServer) -> Line:
        try:
            # Claim first: many device servers drop their old client for a new one.
            for *_, endpoint in socket.getaddrinfo(server.host, server.port, type=socket.SOCK_STREAM):
                self._claim(f"{endpoint[0]}:{server.port}")
            connection = socket.create_connection((server.host, server.port), _CONNECT_TIMEOUT_S)
        except OSError as error:
            raise LineError(f"cannot connect to {self._text}: {_reason(error)}") from None
        try:
            if server.rfc2217:
                return _Rfc2217Line(connection, self._baud, self._rtscts)
            return _SocketLine(connection)
        except (OSError, LineError) as error:
            connection.close()
            raise LineError(f"cannot use {self._text}: {_reason(error)}") from None

    def _claim(self, endpoint: str) -> None:
        """An abstract socket's name is a lock that all users share, and that dies with its process."""
        if endpoint in self._claims or sys.platform != "linux":
            return
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0cutcard-reader/{endpoint}")
        except OSError:
            claim.close()
            raise LineInUse(self._text) from None
        self._claims[endpoint] = claim


def _usb_device(number: str) -> str:
    devices = sorted(port.device for port in comports() if port.serial_number == number)
    if not devices:
        raise LineError(f"no USB serial adapter has the serial number {number}: see `cutcard reader list`")
    if len(devices) > 1:
        raise LineError(
            f"{' and '.join(devices)} share the serial number {number}: use a /dev/serial/by-path name"
        )
    return devices[0]
