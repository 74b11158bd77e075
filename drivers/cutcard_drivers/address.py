"""The forms that a reader's address can take."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from cutcard_drivers import DriverError

_FORMS = "a path such as /dev/ttyUSB0 or ./shoe, usb:SERIALNUMBER, socket://HOST:PORT or rfc2217://HOST:PORT"


@dataclass(frozen=True)
class DevicePath:
    path: str


@dataclass(frozen=True)
class UsbSerialNumber:
    number: str


@dataclass(frozen=True)
class DeviceServer:
    host: str
    port: int
    rfc2217: bool


Address = DevicePath | UsbSerialNumber | DeviceServer


def parse_address(text: str) -> Address:
    if text.isprintable():
        if text.lower().startswith(("socket://", "rfc2217://")):
            return _device_server(text)
        if text.lower().startswith("usb:") and text[4:] and "/" not in text:
            return UsbSerialNumber(text[4:])
        if "/" in text and "://" not in text:
            return DevicePath(text)
    raise DriverError(f"{text!r} is not a reader's address: use {_FORMS}")


def _device_server(text: str) -> DeviceServer:
    try:
        url = urlsplit(text)
        if url.hostname and url.port and not (url.path.strip("/") or url.query or url.username):
            url.hostname.encode("idna")
            return DeviceServer(url.hostname, url.port, url.scheme == "rfc2217")
    except ValueError:
        pass
    scheme = text.partition(":")[0]
    raise DriverError(f"{text!r} is not a device server's address: use {scheme}://HOST:PORT, with no options")
