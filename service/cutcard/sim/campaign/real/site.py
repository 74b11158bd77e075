"""Sets up a real episode's processes: nodes, wallets, and an agent for each emulated reader."""

import asyncio
import os
import socket
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from cutcard.config.operators import UNNAMED
from cutcard.sim.campaign.real import released
from cutcard.sim.campaign.real.database import Relay, ScratchDatabase
from cutcard.sim.campaign.real.namespaces import Link, Namespaces
from cutcard.sim.campaign.setups import PROTOCOLS, TABLES, random_table
from cutcard.sim.campaign.trial import SEALING_KEY
from cutcard.sim.people import Chance
from cutcard.sim.process import CUTCARD, Child, ServeProcess, toml_text
from cutcard.sim.wallets import OPERATORS, make_credential, operators_section
from cutcard_drivers.emulator import EmulatedReader
from cutcard_drivers.emulator.faults import Faults as ReaderFaults

SITE_TABLES = TABLES[:4]
# A betwin wallet counts in 8 decimal places, so its books hold less than a simulated episode stakes.
OPENING_BALANCE, _LARGEST_BET = 10**10, 10**8
# The release has no operators, and one wallet for everyone.
ONE_WALLET = UNNAMED

_WALLET_FAULTS = {"delay-ms": 700} | {f"{each}-rate": 0.02 for each in ("delay", "error", "lose", "twice")}
_WALLET_TIMEOUT_MS = 500
_READER_FAULTS = ReaderFaults(fragments=0.05, noise=0.01, repeats=0.01, bad_checksums=0.01)
_LOOPBACK = "127.0.0.1"


class Site:
    """`stack` clears it all up. With a `release`, the nodes and agents start as that program."""

    def __init__(
        self,
        stack: ExitStack,
        chance: Chance,
        directory: Path,
        database: ScratchDatabase | None,
        release: Path | None,
        *,
        partitions: bool,
    ) -> None:
        self._stack, self._chance, self._directory, self._database = stack, chance, directory, database
        self.upgrading = release is not None
        self.runs_the_release = self.upgrading
        self._first_program = [str(release)] if release else CUTCARD
        self.lease_ms = chance.choice((1_500, 3_000))
        names = ("one", "two") if database else ("one",)
        self.network: Namespaces | None = None
        if database and partitions:
            relay = stack.enter_context(Relay(database.reached_at))
            self.network = stack.enter_context(Namespaces(names))
            stack.enter_context(self.network.on_the_floor())
            self._relay_port = relay.listen()
        self._everywhere = "0.0.0.0" if self.network else _LOOPBACK
        self.location = self._location("")
        self._ports = {name: self._reserve_port() for name in names}
        self.addresses = [f"{self._hosts(n, Link.CLIENTS)[0]}:{port}" for n, port in self._ports.items()]
        self.protocols = {ONE_WALLET: "hub88"} if release else OPERATORS
        self._wallet_ports = {name: self._reserve_port() for name in self.protocols}
        self._credentials: dict[str, dict[str, object]] = {}
        self.wallets = {name: self._wallet(name, protocol) for name, protocol in self.protocols.items()}
        self._tables = {table: self._table() for table in SITE_TABLES}
        self.nodes = {name: self._node(name) for name in names}
        protocols = chance.sample(released.PROTOCOLS if release else PROTOCOLS, len(SITE_TABLES))
        self.readers: dict[str, EmulatedReader] = {}
        self.agents = {
            t: self._agent(t, protocol) for t, protocol in zip(SITE_TABLES, protocols, strict=True)
        }

    @property
    def processes(self) -> Sequence[Child]:
        """In the order in which to stop them."""
        return [*self.agents.values(), *self.nodes.values(), *self.wallets.values()]

    async def start(self) -> None:
        first: list[Child] = [*self.wallets.values(), *self.nodes.values()]
        for group in (first, self.agents.values()):
            async with asyncio.TaskGroup() as starting:
                for process in group:
                    starting.create_task(process.start())

    def install(self, name: str, *, old_engine: bool) -> None:
        """From its next start, the node is this version."""
        node = self.nodes[name]
        node.program = [*self._launcher(name), *CUTCARD]
        # Or the first start would work out the return of each table's odd rules, which takes seconds.
        defaults = {"allow_player_edge": True} | ({"engine": 1} if old_engine else {})
        node.config.write_text(self._config(name, {"defaults": defaults}))

    def _reserve_port(self) -> int:
        """Bound and not listening: its process can take the port, and no other is given it between kills."""
        held = self._stack.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((self._everywhere, 0))
        return int(held.getsockname()[1])

    def _hosts(self, node: str, link: Link) -> tuple[str, str]:
        return self.network.hosts(node, link) if self.network and node else (_LOOPBACK, _LOOPBACK)

    def _launcher(self, node: str) -> list[str]:
        return self.network.launcher(node) if self.network else []

    def _location(self, node: str) -> str:
        """As that node reaches the journal, or with no name as this process does."""
        if not self._database:
            return str(self._directory / "data")
        if not self.network:
            return self._database.url
        return self._database.url_at(self._hosts(node, Link.DATABASE)[1], self._relay_port)

    def _table(self) -> dict[str, Any]:
        self._chance.counts["checked.rule sets"] += 1
        table = random_table(self._chance, _LARGEST_BET)
        return (released.as_released(table) if self.upgrading else table) | {"reader": {"agent": True}}

    def _wallet(self, name: str, protocol: str) -> Child:
        key = self._directory / f"{name}.key"
        setting = make_credential(protocol, key)
        self._credentials[name] = {setting: str(key)} | ({} if self.upgrading else {"protocol": protocol})
        options = _WALLET_FAULTS | {
            "protocol": protocol,
            setting.replace("_", "-"): key,
            "data": self._directory / f"{name}.sqlite",
            "listen": f"{self._everywhere}:{self._wallet_ports[name]}",
            "opening-balance": OPENING_BALANCE,
            "seed": self._chance.getrandbits(32),
        }
        arguments = ["wallet", "serve", *(f"--{option}={value}" for option, value in options.items())]
        log = self._directory / f"wallet-{name}.log"
        return self._stack.enter_context(Child(CUTCARD, arguments, log, "the reference wallet is at"))

    def _node(self, name: str) -> ServeProcess:
        # A killed service leaves the directory of its private socket behind.
        scratch = self._stack.enter_context(tempfile.TemporaryDirectory())
        # The URL may hold a password, so it stays out of the config, which a failure keeps.
        environment = os.environ | {"CAMPAIGN_DATA": self._location(name)}
        environment |= {"TMPDIR": scratch, "XDG_CACHE_HOME": str(self._directory / "cache")}
        node = ServeProcess(self._config(name, {}), self._directory, f"node-{name}", environment)
        node.program = [*self._launcher(name), *self._first_program]
        return self._stack.enter_context(node)

    def _config(self, name: str, more: dict[str, object]) -> str:
        wallets = {
            operator: self._credentials[operator]
            | {"url": f"http://{self._hosts(name, Link.WALLETS)[1]}:{port}"}
            for operator, port in self._wallet_ports.items()
        }
        written: dict[str, object] = {
            "data": "${CAMPAIGN_DATA}",
            "listen": f"{self._everywhere}:{self._ports[name]}",
            "metrics": "off",
            "http": "off",
            "security": {"insecure": self.network is not None},
            "tables": self._tables,
        }
        if self.upgrading:
            written["wallet"] = wallets[ONE_WALLET] | {"timeout_ms": _WALLET_TIMEOUT_MS}
        else:
            written |= {
                "operators": operators_section(wallets, _WALLET_TIMEOUT_MS),
                "sealing_key": SEALING_KEY,
            }
        if self._database:
            (self._directory / name).mkdir(exist_ok=True)
            advertise = f"{self._hosts(name, Link.PEER)[0]}:{self._ports[name]}"
            written |= {
                "signing_key": "signing.key",
                "checkpoint_file": f"{name}/checkpoints.txt",
                "node": {"name": name, "advertise": advertise, "lease_ms": self.lease_ms},
            }
        return toml_text(written | more)

    def _agent(self, table: str, protocol: str) -> Child:
        reader = EmulatedReader(protocol, seed=self._chance.getrandbits(32), faults=_READER_FAULTS)
        self.readers[table] = self._stack.enter_context(reader)
        servers = ",".join(self._chance.sample(self.addresses, len(self.addresses)))
        spools = self._directory / "spools"
        arguments = ["agent", table, protocol, reader.address, "--spool", spools, "--server", servers]
        log = self._directory / f"agent-{table}.log"
        return self._stack.enter_context(Child(self._first_program, arguments, log, '"event": "connected"'))
