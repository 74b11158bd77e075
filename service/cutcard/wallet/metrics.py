"""What is measured of each operator's wallet."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric

BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10)


class WalletMetrics:
    """The series of `[wallet]` have no `operator` label, so queries from before there were operators hold."""

    def __init__(self, registry: CollectorRegistry) -> None:
        own = self._own = CollectorRegistry()
        self.requests = Counter(
            "cutcard_wallet_requests",
            "Attempts to call the wallet, by result: ok, refused, error, timeout or unsent.",
            ["operator", "call", "result"],
            registry=own,
        )
        self.seconds = Histogram(
            "cutcard_wallet_request_seconds",
            "How long the wallet took to answer, or to fail.",
            ["operator", "call"],
            buckets=BUCKETS_S,
            registry=own,
        )
        self.damaged = Counter(
            "cutcard_damaged_account_reads",
            "Calls that were not made, since the player's wallet account did not match its checksum.",
            ["operator"],
            registry=own,
        )
        self.depth, self.oldest_s, self.parked = (
            Gauge(f"cutcard_outbox_{name}", meaning, ["operator"], registry=own)
            for name, meaning in (
                ("depth", "Wins and rollbacks that the wallet has not yet taken."),
                ("oldest_seconds", "The age of the oldest of them, or 0."),
                ("parked", "Transfers refused for good, which wait for a supervisor."),
            )
        )
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        for family in self._own.collect():
            for sample in family.samples:
                if not sample.labels["operator"]:
                    del sample.labels["operator"]
            if family.samples:
                yield family
