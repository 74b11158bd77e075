"""A private network of namespaces, whose links can be cut. Nothing is added to the machine's own network.

Each node has a namespace. Clients, agents and wallets share one more, the floor. A node has a veth link for
each of the things that it talks to, so that any can be cut alone.
"""

import ctypes
import os
import secrets
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise, product
from typing import Self

from cutcard.errors import CutcardError

_FLOOR = "floor"
_CLONE_NEWNET = 0x40000000
_NOBODYS_MAC = "02:00:00:00:ff:ff"


class Link(StrEnum):
    DATABASE = "database"
    PEER = "peer"
    CLIENTS = "clients"
    WALLETS = "wallets"


class Manner(StrEnum):
    """How a link fails. Only when it is down is a sender told."""

    SILENT = "silent"
    NOTHING_OUT = "nothing out"
    NOTHING_IN = "nothing in"
    DOWN = "link down"


@dataclass(frozen=True, slots=True)
class End:
    namespace: str
    device: str
    host: str
    mac: str


class Namespaces:
    """For one node or two. Use it in `with`, which removes them."""

    def __init__(self, nodes: Sequence[str]) -> None:
        self._prefix = f"cutcard-campaign-{secrets.token_hex(4)}-"
        self._names = [self._prefix + name for name in (_FLOOR, *nodes)]
        # The node's own end, then the far one.
        self._links: dict[tuple[str, Link], tuple[End, End]] = {}
        pairs: list[tuple[str, str, Link]]
        pairs = [(node, _FLOOR, link) for node, link in product(nodes, Link) if link is not Link.PEER]
        pairs += [(node, other, Link.PEER) for node, other in pairwise(nodes)]
        self._cables = []
        for number, (node, other, link) in enumerate(pairs):
            near, far = self._end(node, number, 1), self._end(other, number, 2)
            self._links[node, link], self._links[other, link] = (near, far), (far, near)
            self._cables.append((near, far))

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for name in self._names:
                _ip("", f"netns add {name}")
                stack.callback(_ip, "", f"netns delete {name}")
                _ip(name, "link set lo up")
            for near, far in self._cables:
                _ip(
                    near.namespace,
                    f"link add {near.device} address {near.mac} type veth"
                    f" peer name {far.device} address {far.mac} netns {far.namespace}",
                )
                for end in (near, far):
                    _ip(end.namespace, f"address add {end.host}/24 dev {end.device}", _switch(end, "up"))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def hosts(self, node: str, link: Link) -> tuple[str, str]:
        """The node's own address on that link, and the address that it reaches there."""
        near, far = self._links[node, link]
        return near.host, far.host

    def launcher(self, node: str) -> list[str]:
        """To go before a command. The command takes over the process."""
        return ["ip", "netns", "exec", self._prefix + node]

    @contextmanager
    def on_the_floor(self) -> Iterator[None]:
        """Moves this thread there, with the threads and processes that it starts. Older threads stay."""
        with open("/proc/thread-self/ns/net") as home, open(f"/run/netns/{self._prefix}{_FLOOR}") as floor:
            _enter(floor.fileno())
            try:
                yield
            finally:
                _enter(home.fileno())

    @contextmanager
    def cut(self, node: str, links: Sequence[Link], manner: Manner) -> Iterator[None]:
        with ExitStack() as healing:
            for near, far in (self._links[node, link] for link in links):
                if manner is Manner.DOWN:
                    _ip(near.namespace, _switch(near, "down"))
                    healing.callback(_ip, near.namespace, _switch(near, "up"))
                for sender, receiver, one_way in (
                    (near, far, Manner.NOTHING_OUT),
                    (far, near, Manner.NOTHING_IN),
                ):
                    if manner in (Manner.SILENT, one_way):
                        # The receiver drops a frame that is for another hardware address, and says nothing.
                        entry = f"neighbour replace {receiver.host} dev {sender.device} nud permanent lladdr"
                        _ip(sender.namespace, f"{entry} {_NOBODYS_MAC}")
                        healing.callback(_ip, sender.namespace, f"{entry} {receiver.mac}")
            yield

    def _end(self, name: str, cable: int, side: int) -> End:
        return End(
            self._prefix + name,
            f"cable{cable}",
            f"10.0.{cable}.{side}",
            f"02:00:00:00:{cable:02x}:{side:02x}",
        )


def _switch(end: End, state: str) -> str:
    return f"link set {end.device} {state}"


def _ip(namespace: str, *commands: str) -> None:
    command = ["ip", *(["-netns", namespace] if namespace else []), "-batch", "-"]
    try:
        ran = subprocess.run(command, input="\n".join(commands), capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise CutcardError("partitions need Linux and its `ip` program: install iproute2") from None
    if ran.returncode:
        cause = ran.stderr.strip().partition("\n")[0]
        raise CutcardError(
            f"`ip {commands[0]}` failed: {cause}. Partitions need the rights"
            " to make network namespaces: run as root, in a container with CAP_SYS_ADMIN and CAP_NET_ADMIN,"
            " or leave out --partitions"
        )


def _enter(namespace: int) -> None:
    # Python has `os.setns` only from 3.12.
    if ctypes.CDLL(None, use_errno=True).setns(namespace, _CLONE_NEWNET):
        raise CutcardError(f"cannot enter a network namespace: {os.strerror(ctypes.get_errno())}")
