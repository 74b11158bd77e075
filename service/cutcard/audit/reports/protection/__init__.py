"""Game protection: finds wrong shoes, card counters, tricks with bets behind, and known hole cards."""

from cutcard.audit.reports.protection.findings import Findings, Flag
from cutcard.audit.reports.protection.watch import Protection

__all__ = ["Findings", "Flag", "Protection"]
