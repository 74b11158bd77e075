"""The README's commands, taken at their word."""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig import free_port, until

README = Path(__file__).parents[1] / "README.md"


async def test_grpcurl_plays_a_round_with_the_readmes_commands(tmp_path):
    if not shutil.which("grpcurl"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("grpcurl is not installed")
    commands = {
        line.rpartition("/")[2]: line
        for line in README.read_text().splitlines()
        if line.startswith("grpcurl")
    }
    address = f"127.0.0.1:{free_port()}"

    async def call(method, **blanks):
        line = commands[method].replace("127.0.0.1:50051", address)
        for blank, value in blanks.items():
            line = line.replace(blank, value)
        return await asyncio.to_thread(subprocess.run, shlex.split(line), capture_output=True, text=True)

    async def state():
        return json.loads((await call("GetTable")).stdout or "{}").get("state", {})

    async def open_round():
        due = (await state()).get("due", {})
        return due.get("kind") == "DUE_KIND_BETS" and due["round"]

    async def played():
        now = await state()
        if method := {"DUE_KIND_OFFERS": "AnswerOffer", "DUE_KIND_DECISION": "Decide"}.get(
            now["due"]["kind"]
        ):
            assert not (await call(method, ROUND=round_id, PROMPT=now["due"]["prompt"])).stderr
        return now.get("last_result")

    serve = [
        sys.executable,
        "-m",
        "cutcard",
        "serve",
        "--listen",
        address,
        "--metrics",
        "off",
        "--http",
        "off",
    ]
    with subprocess.Popen(serve, cwd=tmp_path) as service:
        try:
            round_id = await until(open_round)
            for method in ("PlaceBet", "Ready"):
                assert not (await call(method, ROUND=round_id)).stderr
            result = await until(played)
        finally:
            service.terminate()
    assert (result["round"], result["seats"][0]["staked"], service.returncode) == (round_id, "1000", 0)
