"""The service's metrics. Histograms carry no table id, and no label holds a player or a round."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from cutcard import __version__
from cutcard import v1 as pb
from cutcard.runtime.ops.table_metrics import TableMetrics
from cutcard.table import CODES

_LATENCY_S = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


def label(name: str, prefix: str) -> str:
    """An enum value's name as a label: CHOICE_HIT becomes hit."""
    return name.removeprefix(prefix).lower()


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, namespace="cutcard", registry=registry)

        def gauge(name: str, text: str, *labels: str) -> Gauge:
            return Gauge(name, text, labels, namespace="cutcard", registry=registry)

        def latency(name: str, text: str) -> Histogram:
            return Histogram(name, text, namespace="cutcard", registry=registry, buckets=_LATENCY_S)

        self.by_table = TableMetrics()
        registry.register(self.by_table)

        self.stakes = counter("stakes", "Stakes of settled rounds, in minor units.", "currency")
        self.payouts = counter(
            "payouts", "Payouts of settled rounds, stakes included, in minor units.", "currency"
        )
        self.seat_results = counter(
            "seat_results", "Seats settled. The crowd on a seat counts as one more.", "currency"
        )
        self.stakes_squared = counter(
            "stakes_squared",
            "The sum of each settled seat's stake squared, for a standard error.",
            "currency",
        )
        self.net_squared = counter(
            "round_net_squared",
            "The sum of each settled round's payouts less its stakes, squared, for a standard error.",
            "currency",
        )
        self.turnover = counter(
            "operator_turnover", "Settled stakes that were not void, in minor units.", "operator", "currency"
        )
        self.operator_payouts = counter(
            "operator_payouts", "What those stakes paid back, in minor units.", "operator", "currency"
        )
        self.tips = counter("tips", "Tips that were paid.", "currency")
        self.tipped = counter("tipped", "What those tips came to, in minor units.", "currency")
        self.day_overdue = gauge(
            "gaming_day_overdue", "1 while a gaming day has ended and is not closed.", "operator"
        )
        self.decisions = counter("decisions", "Decisions, those made by the timer included.", "choice")
        self.timeouts = counter("decision_timeouts", "Decisions that the timer made.")
        self.decided_ahead = counter("decisions_ahead", "Decisions given before the seat's turn.")
        self.failed_follows = counter(
            "failed_follows", "Doubles and splits of bets behind that were not paid."
        )
        self.irregularities = counter("irregularities", "Dealers' slips and readers' faults.", "code")
        self.overdue = counter("overdue", "Cards and dealers' acts that were late.")
        self.rulings = counter("rulings", "Rulings that took effect.", "kind")

        self.card_to_publish = latency("card_to_publish_seconds", "From a card's arrival to its update.")
        self.commit = latency("commit_seconds", "The time of one group commit.")
        self.records = counter("records", "Records committed.")
        self.clock_suspect = gauge("clock_suspect", "1 for 24 hours after the clock has jumped.")
        self.store_up = gauge("store_up", "1 while the store takes commits.")
        self.store_log_entries = gauge("store_log_entries", "Entries in the log that witnesses cosign.")
        self.cosigned = gauge(
            "witness_cosigned_timestamp_seconds", "The time of the last entry that it cosigned.", "witness"
        )
        self.witness_requests = counter(
            "witness_requests", "Requests for a cosignature.", "witness", "result"
        )
        self.disk_free = gauge("disk_free_bytes", "Space left for the data directory.", "store")
        self.disk_size = gauge("disk_size_bytes", "The size of the data directory's disk.", "store")
        self.archived_records = counter("archived_records", "Records that this node's schedule archived.")
        self.archived_bytes = counter("archived_bytes", "The size of the blocks that they went into.")
        self.archive_failing = gauge("archive_failing", "1 if the last scheduled archiving failed.")
        self.tables = gauge("tables", "Tables that this node runs.")
        self.unserved = gauge("tables_unserved", "Tables of this node's config that no node runs.")
        self.table_faults = counter("table_faults", "Tables that stopped on a fault, or failed to start.")
        self.damaged = gauge(
            "table_damaged", "1 while a table is not run, since its data is damaged.", "table"
        )
        self.damage_found = gauge("damage_found", "Tables in whose past a call met damage in the last hour.")
        self.leases = counter("lease_changes", "Leases taken, handed over and lost.", "change")

        self.calls = counter("grpc_calls", "Calls and streams that ended.", "method", "code")
        self.refusals = counter("refusals", "Calls and streamed commands that were refused.", "reason")
        self.streams = gauge("grpc_streams", "Streams that are open.")
        self.certificate = gauge(
            "certificate_expiry_timestamp_seconds", "When the certificate in use runs out.", "use"
        )
        self.software = gauge("software_info", "The digests of what runs.", "code", "config")
        gauge("build_info", "The version that runs.", "version").labels(__version__).set(1)

        # A series that first appears at 1 has no increase, so those that alerts rest on start at 0.
        for code in CODES:
            self.irregularities.labels(code)
        for field in pb.Ruling.DESCRIPTOR.oneofs_by_name["kind"].fields:
            self.rulings.labels(field.name)
        for reason in pb.Reason.keys()[1:]:
            self.refusals.labels(label(reason, "REASON_"))
        for change in ("taken", "handed_over", "lost"):
            self.leases.labels(change)
        self.by_choice = {
            number: self.decisions.labels(label(name, "CHOICE_")) for name, number in pb.Choice.items()[1:]
        }

    def add_currencies(self, settings: pb.Settings) -> None:
        for limits in settings.limits:
            for metric in (
                self.stakes,
                self.payouts,
                self.seat_results,
                self.stakes_squared,
                self.net_squared,
                self.tips,
                self.tipped,
            ):
                metric.labels(limits.currency)
