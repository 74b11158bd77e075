"""A studio as it would really be: serial readers behind real agents, TLS, tokens and a wallet."""

import asyncio
import random
import time
from pathlib import Path

from cutcard import v1 as pb
from cutcard.client import Tls
from cutcard.sim.authority import Authority
from cutcard.sim.bench.figures import CONFIG, Figures, latencies, usage
from cutcard.sim.bench.load import make_tokens
from cutcard.sim.process import ServeProcess
from cutcard.sim.studio.driver import ClientDriver
from cutcard.sim.studio.remote import Access, open_studio
from cutcard.sim.studio.tally import Tally
from cutcard.sim.studio.view import brought_a_read
from cutcard.wallet.protocols.rsa_keys import make_key
from cutcard.wallet.reference.server import ReferenceWallet
from cutcard_drivers.emulator import EmulatedReader

TABLES = 40
_SETTINGS = """
data = "data"
security = {{ tokens = true, cert = "server.pem", key = "server.key" }}
wallet = {{ url = "{wallet}", key = "wallet.key" }}
defaults.reader.agent = true
"""


class _TimedReader(EmulatedReader):
    presented_s: float | None = None

    def present(self, card: str) -> None:
        self.presented_s = time.monotonic()
        super().present(card)


async def real_studio(directory: Path, count: int, seconds: float) -> Figures:
    authority, tokens = Authority(directory), make_tokens(str(directory / "data"))
    authority.issue("server")
    make_key(directory / "wallet.key")
    readers: dict[str, _TimedReader] = {}
    tables, samples_s, tally = [f"t{number}" for number in range(1, count + 1)], list[float](), Tally()

    def make_reader(table: str) -> EmulatedReader:
        return readers.setdefault(table, _TimedReader("beetek"))

    def hear(update: pb.Update) -> None:
        tally.take(update)
        reader = readers[update.table]
        if reader.presented_s and brought_a_read(update):
            samples_s.append(time.monotonic() - reader.presented_s)
            reader.presented_s = None

    async def play(driver: ClientDriver) -> None:
        await asyncio.sleep(random.Random(driver.view.table).random() * seconds / 4)
        await driver.play()

    async with ReferenceWallet(directory / "wallet.key", directory / "wallet.db") as wallet:
        config = CONFIG + _SETTINGS.format(wallet=wallet.url) + "".join(f"[tables.{t}]\n" for t in tables)
        with ServeProcess(config, directory) as service:
            await service.start()
            access = Access([service.address], tokens, Tls(authority.path))
            async with open_studio(
                access, tables, directory, hear, pace=1.0, make_reader=make_reader
            ) as studio:
                samples_s.clear()
                before = await asyncio.to_thread(usage, service)
                playing = [asyncio.create_task(play(driver)) for driver in studio.drivers.values()]
                await asyncio.wait(playing, timeout=seconds)
                for task in playing:
                    task.cancel()
                await asyncio.wait(playing)
                after = await asyncio.to_thread(usage, service)
    return {
        "tables": count,
        **latencies(samples_s),
        "memory_mb": after.memory_mb,
        "cards": len(samples_s),
        "rounds": tally.rounds.total(),
        "irregularities": tally.slips.total(),
        "service_cpu_percent": round((after.cpu_s - before.cpu_s) / seconds * 100),
    }
