"""Real lines for tests: a port that records what it hears, a bare pseudo-terminal, and ser2net."""

import os
import shutil
import socket
import subprocess
import threading
import time
import tty
from contextlib import contextmanager

import pytest

from cutcard_drivers.port import PortSettings, ReaderPort
from tests.drivers.streams import told

PATIENCE_S = 30


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)


class Host:
    """Holds a port, and stores each read at once unless told not to."""

    def __init__(self, protocol, address, *, stores=True, rtscts=False, **options):
        self.events, self.links, self._stores = [], [], stores
        self.port = ReaderPort(
            PortSettings(protocol, address, rtscts=rtscts),
            self._take,
            lambda *link: self.links.append(link),
            **options,
        )

    def __enter__(self):
        self.port.start()
        eventually(lambda: self.links)
        return self

    def __exit__(self, *_):
        self.port.close()

    def _take(self, event):
        self.events.append(event)
        if self._stores:
            self.port.stored(event)

    def told(self, count=0):
        eventually(lambda: len(told(self.events)) >= count)
        self.sync()
        return told(self.events)

    def sync(self):
        done = threading.Event()
        self.port.sync(done.set)
        assert done.wait(PATIENCE_S)


@contextmanager
def pseudo_terminal():
    """The reader's end as a file, and the host's end as a path."""
    master, slave = os.openpty()
    tty.setraw(slave)
    try:
        with open(master, "r+b", buffering=0) as reader:
            yield reader, os.ttyname(slave)
    finally:
        os.close(slave)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def ser2net(device, scheme, directory):
    """A device server in front of the device. Yields its address."""
    program = shutil.which("ser2net", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        assert not os.environ.get("CI"), "ser2net must be installed in CI"
        pytest.skip("ser2net is not installed")
    port = free_port()
    config = directory / "ser2net.yaml"
    config.write_text(
        "connection: &shoe\n"
        f"  accepter: {'telnet(rfc2217),' if scheme == 'rfc2217' else ''}tcp(nodelay),127.0.0.1,{port}\n"
        f"  connector: serialdev,{device},9600n81,local\n"
        "  options:\n"
        "    chardelay: false\n"
    )
    command = [program, "-n", "-u", "-c", config, "-P", directory / "ser2net.pid"]
    with subprocess.Popen(command) as server:
        try:
            eventually(lambda: _is_listening(port))
            yield f"{scheme}://127.0.0.1:{port}"
        finally:
            server.kill()


def _is_listening(port):
    # To connect would make ser2net open the device.
    with open("/proc/net/tcp") as sockets:
        return f":{port:04X} 00000000:0000 0A" in sockets.read()
