"""Puts wild people at a campaign's table, behind a bad network and a bad reader, and keeps the evidence."""

from cutcard.sim.campaign.play.driver import FaultyDriver
from cutcard.sim.campaign.play.network import Door
from cutcard.sim.campaign.play.reader_faults import Scanner
from cutcard.sim.campaign.play.view import RecordingView

__all__ = ["Door", "FaultyDriver", "RecordingView", "Scanner"]
