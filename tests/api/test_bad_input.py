"""Each bad call gets its status, its reason and its cause, and changes nothing."""

import asyncio
import re
import urllib.request
from pathlib import Path

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc

from cutcard import v1 as pb
from cutcard.api.statuses import code_of
from cutcard.errors import CutcardError
from tests.rig import TABLE, reason_of, refused, rig


async def test_bad_calls_change_nothing(tmp_path):
    async with rig(tmp_path) as r:
        await r.open_table()
        await r.bet()
        before = await r.state()
        too_many = pb.StreamCommandsRequest(commands=[pb.Command()] * 501)
        cases = [
            (r.bet(table="bj9", round="x"), "UNKNOWN_TABLE", "there is no table 'bj9'"),
            (r.bet(table="", round="x"), "BAD_REQUEST", "table is missing"),
            (r.bet(seat=8), "UNKNOWN_SEAT", "1 to 7"),
            (r.bet(amount=99), "OUTSIDE_LIMITS", "1.00 EUR"),
            (r.bet(amount=-(2**63)), "OUTSIDE_LIMITS", "1.00 EUR"),
            (r.bet(currency="USD"), "WRONG_CURRENCY", "EUR"),
            (r.bet(player="p2"), "SEAT_TAKEN", "seat 1"),
            (r.bet(player=""), "BAD_REQUEST", "player is missing"),
            (r.bet(player="a\0b"), "BAD_REQUEST", "no control characters"),
            (r.bet(request_id=""), "BAD_REQUEST", "request_id is missing"),
            (r.bet(request_id="x" * 65), "BAD_REQUEST", "request_id has 65 characters, and the limit is 64"),
            (r.call("Decide", prompt=1, player="p1", choice=pb.CHOICE_HIT), "STALE_PROMPT", "prompt"),
            (r.call("Act", round=before.round, act=99), "BAD_REQUEST", "act"),
            (r.call("SignIn"), "BAD_REQUEST", "dealer is missing"),
            (r.rule(), "BAD_REQUEST", "the ruling is missing"),
            (r.call("Rule", ruling={"reason": "é" * 501, "halt": {}}), "BAD_REQUEST", "the limit is 500"),
            (r.state("é" * 100_000), "UNKNOWN_TABLE", "there is no table"),
            (r.call("GetBalance", player="p1", currency="EUR"), "NO_WALLET", "no wallet"),
            (r.call("WatchTables").read(), "BAD_REQUEST", "at least one table"),
            (r.call("WatchTables", cursors=[{}] * 2001).read(), "LIMIT_EXCEEDED", "at most 2000 tables"),
            (r.call("StreamCommands", iter([too_many])).read(), "LIMIT_EXCEEDED", "at most 500 commands"),
            (r.call("Feed", iter([pb.FeedRequest()])).read(), "BAD_REQUEST", "must start with hello"),
            (
                r.channel.unary_unary("/cutcard.v1.PlayerService/Decide")(b"\xff"),
                "BAD_REQUEST",
                "DecideRequest",
            ),
        ]
        for call, reason, cause in cases:
            error = await refused(call)
            assert (reason_of(error), cause in error.details()) == (reason, True), error.details()
            assert error.code() == code_of(pb.Reason.Value(f"REASON_{reason}"))
        after = await r.state()
        after.sequence = before.sequence
        assert after == before


def test_each_reason_has_the_status_that_its_comment_promises():
    source = (Path(__file__).parents[2] / "proto/cutcard/v1/reason.proto").read_text()
    promised = {name: code for code, name in re.findall(r"// ([A-Z_]+)[:.].*\n\s+(REASON_\w+)", source)}
    assert promised == {name: code_of(number).name for name, number in pb.Reason.items() if number}


async def test_the_reason_is_also_a_standard_error_detail(tmp_path):
    async with rig(tmp_path) as r:
        error = await refused(r.state("bj9"))
    info = error_details_pb2.ErrorInfo()
    assert (
        status_pb2.Status.FromString(error.trailing_metadata()["grpc-status-details-bin"])
        .details[0]
        .Unpack(info)
    )
    assert (info.reason, info.domain) == ("UNKNOWN_TABLE", "cutcard")


async def test_limits_are_named_and_bind_one_caller_only(tmp_path):
    async with rig(tmp_path, security={"calls_per_second": 5, "max_streams": 2}) as r:
        greedy, hasty = (r.service.issue(name, pb.ROLE_GATEWAY) for name in ("greedy", "hasty"))
        streams = [r.call("WatchTable", token=greedy) for _ in range(2)]
        await asyncio.gather(*(stream.read() for stream in streams))
        assert "limit of 2 streams" in (await refused(r.call("WatchTable", token=greedy).read())).details()
        burst = asyncio.gather(*(r.call("GetCaller", token=hasty) for _ in range(100)))
        assert "limit of 5 calls a second" in (await refused(burst)).details()
        assert (await r.call("WatchTable").read()).state.table == TABLE
        oversized = await refused(r.state("x" * 2_000_000))
        assert (oversized.code(), "1048576" in oversized.details()) == (
            grpc.StatusCode.RESOURCE_EXHAUSTED,
            True,
        )


async def test_an_unexpected_errors_text_never_reaches_the_caller(tmp_path, monkeypatch):
    async with rig(tmp_path) as r:
        monkeypatch.setattr(r.service.node.runner(TABLE), "state", lambda: {}["the hole card"])
        for call in (r.state(), r.call("WatchTable").read()):
            error = await refused(call)
            assert (reason_of(error), "hole" in error.details()) == ("INTERNAL", False)


async def test_a_port_or_a_data_directory_in_use_is_named(tmp_path):
    async with rig(tmp_path) as r:
        for config, cause in [
            ({"data": "other", "listen": r.service.address}, "cannot listen on .*already in use.*--listen"),
            (
                {"data": "other", "metrics": r.service.metrics_address},
                "cannot listen on .*already in use.*--metrics",
            ),
            ({}, "in use"),
        ]:
            with pytest.raises(CutcardError, match=cause):
                async with rig(tmp_path, **config):
                    pass
        assert (await r.state()).sequence == 1


async def test_probes_need_no_token(tmp_path):
    async with rig(tmp_path, security={"tokens": True}) as r:
        for service in ("", "cutcard.v1.PlayerService"):
            answer = await health_pb2_grpc.HealthStub(r.channel).Check(
                health_pb2.HealthCheckRequest(service=service)
            )
            assert answer.status == answer.SERVING
        for path, body in (("healthz", b"alive\n"), ("readyz", b"ready\n")):
            with await asyncio.to_thread(
                urllib.request.urlopen, f"http://{r.service.metrics_address}/{path}"
            ) as got:
                assert got.read() == body


async def test_tables_are_listed_a_page_at_a_time(tmp_path):
    async with rig(tmp_path, defaults={"reader": {"agent": True}}, tables={name: {} for name in "cab"}) as r:
        first = await r.call("ListTables", page_size=2)
        last = await r.call("ListTables", page_size=2, page_token=first.next_page_token)
        assert ([table.table for table in (*first.tables, *last.tables)], last.next_page_token) == (
            list("abc"),
            "",
        )
