"""Episodes that repeat exactly: the real node on one thread and a virtual clock, with faults at its edges."""

from cutcard.sim.campaign.simulated.episode import simulated_episode

__all__ = ["simulated_episode"]
