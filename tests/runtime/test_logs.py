"""The log, when whoever should read it does not."""

import json
import logging
import os
from types import SimpleNamespace

import pytest
import structlog

from cutcard.runtime.ops.logs import configure_logging


@pytest.fixture(autouse=True)
def logging_put_back(monkeypatch):
    before = structlog.get_config()
    monkeypatch.setattr(logging.root, "handlers", [])
    yield
    structlog.configure(**before)


def test_lines_that_nobody_reads_are_dropped_and_counted():
    out, into = os.pipe()
    with open(out, "rb", buffering=0) as collector, open(into, "w") as stream:
        configure_logging("info", stream)
        for number in range(3000):
            structlog.get_logger().info("dealt", number=number)
        kept = [json.loads(line)["number"] for line in collector.read(2**20).splitlines()]
        structlog.get_logger().info("dealt", number=3000)
        structlog.get_logger().info("dealt", number=3001)
        first, second = map(json.loads, collector.read(2**20).splitlines())
    assert kept == list(range(len(kept)))
    assert first["lines_dropped"] == 3000 - len(kept) > 0
    assert "lines_dropped" not in second


def test_a_slow_collector_is_waited_for_once_a_second(monkeypatch):
    waits = []

    def slow(_, writable, __, wait_s):
        waits.append(wait_s)
        return (), writable if wait_s else (), ()

    monkeypatch.setattr("select.select", slow)
    monkeypatch.setattr("cutcard.runtime.ops.logs.time", SimpleNamespace(monotonic=lambda: 7.0))
    out, into = os.pipe()
    with open(out, "rb", buffering=0) as collector, open(into, "w") as stream:
        configure_logging("info", stream)
        for _ in range(5):
            structlog.get_logger().info("dealt")
        assert len(collector.read(2**20).splitlines()) == len([each for each in waits if each]) == 1
