"""Game protection: finds shoes with the wrong cards in them, card counters, and tricks with bets behind."""

from cutcard.audit.reports.protection.findings import Findings, Flag
from cutcard.audit.reports.protection.watch import Protection

__all__ = ["Findings", "Flag", "Protection"]
