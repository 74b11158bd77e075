"""Starts a simulated service: emulators, then tables, then people. They stop in the other order."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cutcard import launch
from cutcard.api.server import Service
from cutcard.config.service import Config
from cutcard.sim.studio.house import House
from cutcard.sim.studio.practice import LEASE_MS, Practice


@asynccontextmanager
async def open_house(house: House, config: Config, lease_ms: int = LEASE_MS) -> AsyncIterator[Service]:
    practice = Practice(house, lease_ms)
    with house:
        async with launch.start_service(config, practice.rpcs, house.ports(config)) as service:
            try:
                await house.staff(service)
                yield service
            finally:
                await practice.close()
                await house.dismiss()
