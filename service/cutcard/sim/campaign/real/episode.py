"""One real episode: sets up its site, plays through the havoc, and gathers the evidence."""

import asyncio
from contextlib import ExitStack, closing
from functools import partial
from math import inf
from pathlib import Path

from cutcard import launch
from cutcard import v1 as pb
from cutcard.client import Client, Refused
from cutcard.journal.opening import open_store
from cutcard.sim.campaign.auditor import Check, Finding
from cutcard.sim.campaign.real.database import ScratchDatabase
from cutcard.sim.campaign.real.havoc import Havoc
from cutcard.sim.campaign.real.means import Feature, Kind, Means
from cutcard.sim.campaign.real.released import make_old
from cutcard.sim.campaign.real.site import OPENING_BALANCE, SITE_TABLES, Site
from cutcard.sim.campaign.setups import PLAYERS
from cutcard.sim.campaign.trial import EpisodeOutcome, Trial
from cutcard.sim.people import Chance
from cutcard.sim.wallets import units_per_major
from cutcard.wallet.reference.ledger import Ledger
from cutcard_drivers.emulator import EmulatedReader

_FIRST_GAP_S = _RESENDING_S = 60.0


def real_episode(seed: str, kills: int, directory: Path, kind: Kind, means: Means) -> EpisodeOutcome:
    """One with partitions needs a process that has not yet used gRPC, whose threads cannot be moved."""
    chance = Chance(seed)
    release = means.released if Feature.UPGRADE in kind else None
    with ExitStack() as kept:
        database = kept.enter_context(ScratchDatabase(means.postgres)) if Feature.CLUSTER in kind else None
        location = database.url if database else ""
        trial = Trial(chance, SITE_TABLES, directory / "data", location, sealed=not release)
        with ExitStack() as stack:
            site = Site(stack, chance, directory, database, release, partitions=Feature.PARTITIONS in kind)
            launch.run(_play(site, trial, chance, kills))
        for name, protocol in site.protocols.items():
            opening = OPENING_BALANCE * units_per_major(protocol)
            with closing(Ledger(directory / f"{name}.sqlite", opening, protocol=protocol)) as ledger:
                trial.take_books(name, ledger, OPENING_BALANCE, _accounts(site) if release else None)
        for process in site.processes:
            trial.evidence.output += process.log.read_text().splitlines()
        outcome = trial.judge()
        if database and outcome.findings:
            database.keep = True
            outcome.findings.append(
                Finding(Check.SERVICE, f"the journal is kept in database {database.name}")
            )
        return outcome


def _accounts(site: Site) -> dict[str, str]:
    """Each player's name at the wallet. Where all share one, two Anns need two names."""
    return {each: each.replace(":", "-") if site.upgrading else each.partition(":")[2] for each in PLAYERS}


async def _play(site: Site, trial: Trial, chance: Chance, kills: int) -> None:
    await site.start()
    # The release cannot answer a command of a kind that it does not know, if it comes in a batch.
    batched = chance.one_in(2) and not site.upgrading
    async with Client(site.addresses, patience_s=inf, batched=batched) as client:
        for player, user in _accounts(site).items():
            await client.register_player(player, wallet_user=user, wallet_token="token")
        watching = asyncio.create_task(_watch(client, trial))
        try:
            # An agent starts by reporting a gap.
            for view in trial.views.values():
                await view.until(partial(getattr, view, "gaps"), _FIRST_GAP_S)

            def owed() -> bool:
                with closing(open_store(site.location)) as store:
                    return any(store.stored_outbox(table) for table in SITE_TABLES)

            havoc = Havoc(site, trial, chance.fork("havoc"))
            scanners = {table: _EmulatedScanner(reader, havoc) for table, reader in site.readers.items()}
            await trial.run(_ClientDoor(client, site), scanners, havoc.wreak(kills), owed)
        finally:
            watching.cancel()
    for process in site.processes:
        if status := await process.stop():
            trial.findings.append(Finding(Check.SERVICE, f"{process.log.stem} stopped with status {status}"))


async def _watch(client: Client, trial: Trial) -> None:
    async for batch in client.watch(dict.fromkeys(SITE_TABLES, 0)):
        for update in batch.updates:
            trial.views[update.table].take(update)


class _ClientDoor:
    def __init__(self, client: Client, site: Site) -> None:
        self._client = client
        self._site = site
        # Those first sent while the release ran. Each stays as it was, whenever it is sent again.
        self._old: list[pb.Command] = []

    async def send(self, command: pb.Command) -> pb.Update | pb.Refusal:
        if self._site.runs_the_release or command in self._old:
            self._old.append(command)
            if not make_old(command):
                return pb.Refusal(reason=pb.REASON_BAD_REQUEST, message="the release has no such command")
        try:
            return await self._client.send(command)
        except Refused as refused:
            return pb.Refusal(reason=refused.reason, message=refused.message)

    async def state(self, table: str, player: str) -> pb.TableState:
        return await self._client.table(table, player=player)


class _EmulatedScanner:
    def __init__(self, reader: EmulatedReader, havoc: Havoc) -> None:
        self._reader = reader
        self._havoc = havoc

    async def report(self, card: str | None) -> None:
        await self._havoc.hold_the_dealer()
        if card:
            self._reader.present(card)
        else:
            self._reader.misread()
        # A shoe sends an unanswered card again seconds later. Keyed meanwhile, it would be dealt twice.
        await asyncio.to_thread(self._reader.wait_until_sent, _RESENDING_S)

    def miss(self, card: str) -> None:
        """The reader never saw it."""

    def cut_card(self) -> bool:
        return self._reader.cut_card()
