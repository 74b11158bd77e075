"""Judges an episode from the written rules. It shares no code with the game or the table."""

from cutcard.sim.campaign.auditor.audit import audit
from cutcard.sim.campaign.auditor.evidence import Check, Evidence, Finding, TableEvidence

__all__ = ["Check", "Evidence", "Finding", "TableEvidence", "audit"]
