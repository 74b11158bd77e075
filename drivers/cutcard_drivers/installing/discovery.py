"""Lists this computer's serial ports, each with the address that will still name it after a replug."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from serial.tools.list_ports import comports

_LINKS = Path("/dev/serial")


@dataclass(frozen=True)
class FoundPort:
    device: str
    address: str
    description: str


def find_ports() -> list[FoundPort]:
    ports = sorted(comports())
    numbers = Counter(port.serial_number for port in ports)
    by_socket = {str(link.resolve()): str(link) for link in sorted(_LINKS.glob("by-path/*"))}
    found = []
    for port in ports:
        # Cheap adapters have no serial number, or all the same one: only their socket tells them apart.
        unique = port.serial_number and numbers[port.serial_number] == 1 and "/" not in port.serial_number
        address = f"usb:{port.serial_number}" if unique else by_socket.get(port.device, port.device)
        found.append(FoundPort(port.device, address, "" if port.description == "n/a" else port.description))
    return found
