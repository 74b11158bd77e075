"""The metrics that each table has. They are plain numbers until a scrape, since a node has thousands."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector


@dataclass(slots=True)
class TableFigures:
    """Each is named as its metric is."""

    rounds: dict[str, int] = field(default_factory=lambda: {"settled": 0, "void": 0})
    cards: int = 0
    table_irregularities: int = 0
    reader_reconnects: int = 0
    reader_misreads: int = 0
    reader_bad_frames: int = 0
    reader_repeats: int = 0
    table_open: bool = False
    table_halted: bool = False
    table_proposals: int = 0
    table_players: int = 0
    round_progress_timestamp_seconds: float = 0.0
    reader_up: bool = False


_COUNTERS = {
    "cards": "Cards that the reader reported.",
    "table_irregularities": "Irregularities at the table.",
    "reader_reconnects": "Times that the reader came back.",
    "reader_misreads": "Cards that the reader could not read.",
    "reader_bad_frames": "Damaged frames and runs of noise.",
    "reader_repeats": "Tagged cards that came back into view in their round.",
}
_GAUGES = {
    "table_open": "1 unless the table is paused or closed.",
    "table_halted": "1 while the table waits for a supervisor.",
    "table_proposals": "Rulings that wait for a second supervisor.",
    "table_players": "Players with a bet when betting last closed.",
    "round_progress_timestamp_seconds": "When the round in play last moved on. 0 while nothing is staked.",
    "reader_up": "1 while the reader's port is open.",
}


class TableMetrics(Collector):
    def __init__(self) -> None:
        self._tables: dict[str, TableFigures] = {}

    def add(self, table: str) -> TableFigures:
        return self._tables.setdefault(table, TableFigures())

    def remove(self, table: str) -> None:
        self._tables.pop(table, None)

    def collect(self) -> Iterator[Metric]:
        rounds = CounterMetricFamily(
            "cutcard_rounds", "Rounds that ended, settled or void.", labels=["table", "outcome"]
        )
        for table, figures in self._tables.items():
            for outcome, count in figures.rounds.items():
                rounds.add_metric([table, outcome], count)
        yield rounds
        for kind, texts in ((CounterMetricFamily, _COUNTERS), (GaugeMetricFamily, _GAUGES)):
            for name, text in texts.items():
                family = kind(f"cutcard_{name}", text, labels=["table"])
                for table, figures in self._tables.items():
                    family.add_metric([table], float(getattr(figures, name)))
                yield family
