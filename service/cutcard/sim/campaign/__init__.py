"""The fault campaign: seeded episodes of play under faults, each judged by an independent auditor."""
