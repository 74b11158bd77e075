"""The people at a campaign's table. They err on purpose, and keep the evidence."""

from cutcard.sim.campaign.crew.crew import Crew
from cutcard.sim.campaign.crew.dealer import Wire
from cutcard.sim.campaign.crew.desk import Door
from cutcard.sim.campaign.crew.screen import Screen

__all__ = ["Crew", "Door", "Screen", "Wire"]
