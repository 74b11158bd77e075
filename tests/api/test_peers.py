"""Calls that one node passes to another."""

import asyncio

import pytest

from cutcard import v1 as pb
from cutcard.api.access.tls import Certificates, load_material
from cutcard.api.peers import Peers
from cutcard.api.services.reader import feed_table
from cutcard.api.services.tables import get_caller
from cutcard.refusal import Refused
from cutcard.sim.authority import Authority
from cutcard.wording import sentence
from tests.rig import make_config, rig, until


async def test_a_stream_that_the_other_node_ends_leaves_no_task_behind(tmp_path):
    more, ended = asyncio.Event(), asyncio.Event()

    async def requests():
        try:
            yield pb.FeedRequest(hello={"table": "none", "stream": "s"})
            await more.wait()
        finally:
            ended.set()

    async with rig(tmp_path) as r:
        peers = Peers(None)
        with pytest.raises(Refused, match="there is no table 'none'"):
            await anext(peers.stream(r.service.address, "", feed_table, requests()))
        await until(ended.is_set)
        await peers.keep_only(set())


async def test_a_node_shows_the_others_its_renewed_certificate(tmp_path):
    old, new = Authority(tmp_path, "old"), Authority(tmp_path, "new")
    new.issue("server")
    old.issue("peer")
    theirs = {"cert": "server.pem", "key": "server.key", "client_ca": new.path.name}
    ours = make_config(tmp_path, security=theirs | {"cert": "peer.pem", "key": "peer.key"}).security
    certificates = Certificates(ours, load_material(ours))
    peers = Peers(certificates)
    async with rig(tmp_path, security=theirs) as r:
        with pytest.raises(
            Refused,
        ) as refused:
            await peers.ask(r.service.address, (), get_caller, pb.GetCallerRequest())
        assert "cannot be reached" in sentence(refused.value.phrase)
        new.issue("peer")
        certificates.refresh()
        await peers.keep_only({r.service.address})
        assert (await peers.ask(r.service.address, (), get_caller, pb.GetCallerRequest())).name == "local"
        await peers.keep_only(set())
