"""What the parts of the benchmark report, and the measuring that they share."""

import statistics
import urllib.request
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from cutcard.errors import CutcardError
from cutcard.sim.process import ServeProcess
from cutcard.text import read_text

# Each name ends in its unit. `met` says whether `target` was.
Figures = dict[str, object]

_USAGE = ("process_", "cutcard_records_total", "cutcard_outbox_depth")
# The start of every config file.
CONFIG = """
listen = "127.0.0.1:0"
metrics = "127.0.0.1:0"
http = "off"
simulated = true
signing_key = "signing.key"
"""
# The timers run, and are too long to fire.
TABLE_DEFAULTS = """
[defaults]
cut_card_after = 312
timers = { betting_ms = 600_000, offers_ms = 600_000, decision_ms = 600_000, overdue_ms = 600_000 }
"""


def under(limit: float, value: float) -> Figures:
    """A figure with a target of its own."""
    return {"value": round(value, 2), "target": f"under {limit:g}", "met": value < limit}


def at_most(limit: float, value: float) -> Figures:
    return {"value": round(value, 2), "target": f"at most {limit:g}", "met": value <= limit}


def judged(figures: Figures) -> Figures:
    met = all(each["met"] for each in figures.values() if isinstance(each, dict))
    return {"target": "each figure's own", "met": met, **figures}


def latencies(samples_s: Sequence[float]) -> dict[str, float]:
    if len(samples_s) < 2:
        raise CutcardError("too few cards were dealt to give a latency: run for more --seconds")
    hundredths = statistics.quantiles(samples_s, n=100, method="inclusive")
    found = {"median_ms": hundredths[49], "p99_ms": hundredths[98], "max_ms": max(samples_s)}
    return {name: round(value_s * 1000, 3) for name, value_s in found.items()}


@dataclass(frozen=True, slots=True)
class Usage:
    memory_mb: float
    cpu_s: float
    records: int
    outbox_depth: int


def usage(service: ServeProcess) -> Usage:
    """From the service's own metrics. Memory and CPU are 0 where the system has no /proc."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{service.metrics_address}/metrics") as response:
        lines = response.read().decode().splitlines(keepends=True)
    wanted = "".join(line for line in lines if line.startswith(_USAGE))
    values: dict[str, float] = defaultdict(float)
    for sample in (sample for family in text_string_to_metric_families(wanted) for sample in family.samples):
        values[sample.name] += sample.value
    return Usage(
        round(values.get("process_resident_memory_bytes", 0) / 1e6, 1),
        values.get("process_cpu_seconds_total", 0),
        int(values["cutcard_records_total"]),
        int(values["cutcard_outbox_depth"]),
    )


def peak_memory_mb(service: ServeProcess) -> float:
    """The most that it has held so far. Raises CutcardError where the system has no /proc."""
    status = read_text(Path(f"/proc/{service.process.pid}/status"), 100_000)
    return round(int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6, 1)
