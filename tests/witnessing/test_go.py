"""Go's `sumdb/note` and `sumdb/tlog` accept what the API serves."""

import base64
import json
import os
from itertools import combinations_with_replacement
from pathlib import Path

from cutcard.client import Client
from cutcard.journal.tlog.notes import Checkpoint
from tests.deploy.tools import run
from tests.rig import rig
from tests.witnessing.parts import MINUTE, Pen, Studio

# Where Debian's golang-golang-x-mod-dev puts the source.
GO = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode", "GOFLAGS": "", "CGO_ENABLED": "0"}


def encoded(data):
    return base64.b64encode(data).decode()


async def test_go_accepts_the_proofs_and_refuses_changed_ones(tmp_path):
    studio, pen, rounds, claims = Studio(tmp_path / "data"), Pen(), [], []
    for turn in range(4):
        rounds.append(studio.play("t1"))
        studio.play("t2")
        studio.cosign(studio.start_ms + turn * MINUTE, pen)
    with studio.table() as scribe:
        scribe.change_shoe()
    with studio.read() as store:
        logs = {"": store.log.entries(1, 99), "t1": store.rows("t1")}
        logs = {
            name: [Checkpoint.parse(x.checkpoint) for x in log if x.checkpoint] for name, log in logs.items()
        }

    def claim(note, hashes, **fields):
        claims.append({"Key": studio.key, "Note": note, "Hashes": list(map(encoded, hashes)), **fields})

    async with rig(tmp_path) as r, Client(r.service.address) as client:
        for table, signed in logs.items():
            for old, new in combinations_with_replacement(signed, 2):
                proof = await client.consistency_proof(old.size, new.size, table=table)
                claim(proof.checkpoint, proof.hashes, OldSize=old.size, OldRoot=encoded(old.root))
        for result in rounds:
            proof = await client.proof(result.round, witnesses=[str(pen.key)])
            (cosigned,) = proof.cosigned
            claim(cosigned.checkpoint, cosigned.hashes, Leaf=cosigned.entry, Index=cosigned.index)
            *_, size, root = cosigned.entry.splitlines()
            claim(proof.checkpoint, cosigned.table_hashes, OldSize=int(size), OldRoot=root)
    changed = [each | {"Hashes": [encoded(bytes(32)), *each["Hashes"][1:]]} for each in claims]
    program = Path(__file__).with_name("proofs.go")
    said = run("go", "run", program, input=json.dumps(claims + changed), env=os.environ | GO).splitlines()
    assert len(claims) > 50
    assert said == ["ok"] * len(claims) + ["invalid transparency proof"] * len(changed)
