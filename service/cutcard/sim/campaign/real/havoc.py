"""A real episode's faults, one after another, each timed by the play."""

import asyncio
import signal
import time
from contextlib import suppress

from cutcard.sim.campaign.real.namespaces import Link, Manner, Namespaces
from cutcard.sim.campaign.real.site import Site
from cutcard.sim.campaign.trial import Trial, Trouble
from cutcard.sim.people import Chance
from cutcard.sim.process import CUTCARD, Child

_UPDATES_BEFORE_A_FAULT = (10, 60)
# Each of these leaves some node that can run every table and be reached, so play must go on meanwhile.
_CUTS = {
    "from the database": (Link.DATABASE,),
    "from its peer": (Link.PEER,),
    "from the clients": (Link.CLIENTS,),
    "from everything": tuple(Link),
}
_SLOW_CARD_S = 1.0
_PLAY_GOES_ON_S = 60.0
# Faults wait for a round that is this old, or one after another would make its table seem stuck.
_LONG_ROUND_S = 30.0
_UPDATES_THAT_SHOW_PLAY = 3


class Havoc:
    def __init__(self, site: Site, trial: Trial, chance: Chance) -> None:
        self._site, self._trial, self._chance = site, trial, chance
        self._hurry = asyncio.Event()
        # For each table: how many rounds it had ended, and when that number was first seen.
        self._rounds: dict[str, tuple[int, float]] = {}

    async def hold_the_dealer(self) -> None:
        """While a fault runs its course, the tables that it spared would use up the campaign's time."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurry.wait(), _SLOW_CARD_S)

    async def wreak(self, kills: int) -> None:
        """`kills` are of nodes. The other faults come between them."""
        site, chance = self._site, self._chance
        if site.upgrading:
            await self._upgrade()
        faults = [self._kill_node] * kills
        faults += [self._kill_agent, self._kill_wallet] * -(-kills // 5)
        faults += [self._partition] * -(-kills // 3) * (site.network is not None)
        chance.shuffle(faults)
        for fault in faults:
            await self._some_play()
            await fault()
        self._hurry.set()

    async def _some_play(self) -> None:
        """Returns at full speed, with stakes down."""
        self._hurry.set()
        await self._trial.updates(self._chance.randint(*_UPDATES_BEFORE_A_FAULT))
        await asyncio.sleep(self._chance.uniform(0, 0.01))
        while self._a_round_is_old() or not self._stakes_down:
            await self._trial.updates(1)
        self._hurry.clear()

    def _a_round_is_old(self) -> bool:
        now_s = time.monotonic()
        for table, view in self._trial.views.items():
            if table not in self._rounds or self._rounds[table][0] != view.rounds_ended:
                self._rounds[table] = view.rounds_ended, now_s
        return any(now_s - since_s > _LONG_ROUND_S for _, since_s in self._rounds.values())

    async def _upgrade(self) -> None:
        """As the manual says: one node at a time, on the old engine for as long as an old node is left."""
        site, chance = self._site, self._chance
        for name, node in site.nodes.items():
            await self._every_table_plays("before an upgrade")
            await self._some_play()
            if chance.one_in(2):
                self._kill(node)
            elif status := await node.stop():
                raise Trouble(f"the released {node.log.stem} stopped with status {status}")
            chance.counts["service.upgrade with stakes down"] += 1
            site.install(name, old_engine=len(site.nodes) > 1)
            await node.start()
        site.runs_the_release = False
        await self._every_table_plays("after an upgrade")
        for name in site.nodes:
            site.install(name, old_engine=False)
        for agent in site.agents.values():
            agent.program = CUTCARD

    async def _kill_node(self) -> None:
        chance, nodes = self._chance, list(self._site.nodes.values())
        self._kill(node := chance.choice(nodes))
        chance.counts["service.kill -9"] += 1
        chance.counts["service.kill -9 with stakes down"] += self._stakes_down
        chance.counts["service.kill -9 of one node of two"] += len(nodes) > 1
        if len(nodes) > 1 and chance.strikes("service.left dead until taken over", 1 / 3):
            await self._every_table_plays(f"while {node.log.stem} was dead")
        await node.start()

    async def _kill_agent(self) -> None:
        table, agent = self._chance.choice(list(self._site.agents.items()))
        view = self._trial.views[table]
        gaps = view.gaps
        self._kill(agent)
        self._chance.counts["reader.kill -9 of an agent"] += 1
        await agent.start()
        if not await view.until(lambda: view.gaps > gaps, _PLAY_GOES_ON_S):
            raise Trouble(f"the agent of {table} started again, and the table heard of no gap")
        # The pit keys a card that has not come within a second of the gap, so nothing may hold one up yet.
        await self._every_table_plays(f"after the agent of {table} was killed")

    async def _kill_wallet(self) -> None:
        self._kill(wallet := self._chance.choice(list(self._site.wallets.values())))
        self._chance.counts["wallet.kill -9 of a wallet"] += 1
        await wallet.start()

    async def _partition(self) -> None:
        site, chance = self._site, self._chance
        assert isinstance(site.network, Namespaces)
        name, cut, manner = (
            chance.choice(list(site.nodes)),
            chance.choice(list(_CUTS)),
            chance.choice(list(Manner)),
        )
        # Until then, the other node may not be there to carry on.
        await self._every_table_plays("before a partition")
        chance.counts[f"partitions.a node {cut}"] += 1
        chance.counts[f"partitions.manner: {manner}"] += 1
        with site.network.cut(name, _CUTS[cut], manner):
            await asyncio.sleep(chance.uniform(0.1, 1.5) * site.lease_ms / 1000)
            if chance.strikes("partitions.held until all played on", 2 / 3):
                await self._every_table_plays(f"while node-{name} was cut {cut} ({manner})")

    async def _every_table_plays(self, when: str) -> None:
        goals = {view: view.sequence + _UPDATES_THAT_SHOW_PLAY for view in self._trial.views.values()}
        try:
            async with asyncio.timeout(_PLAY_GOES_ON_S):
                for view, goal in goals.items():
                    await view.reach(goal)
        except TimeoutError:
            still = ", ".join(view.table for view, goal in goals.items() if view.sequence < goal)
            raise Trouble(f"{still} stood still for {_PLAY_GOES_ON_S:g} s {when}") from None

    @property
    def _stakes_down(self) -> bool:
        return any(view.has_stakes for view in self._trial.views.values())

    def _kill(self, victim: Child) -> None:
        victim.kill()
        if (status := victim.process.returncode) != -signal.SIGKILL:
            raise Trouble(f"{victim.log.stem} had already ended, with status {status}")
