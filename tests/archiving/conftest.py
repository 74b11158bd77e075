import os
import shutil
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from cutcard.archiving.moving import archive
from cutcard.journal.opening import open_store
from cutcard.sim.direct.history import Scribe, open_history
from tests.archiving.minio import ENVIRONMENT, Minio
from tests.audit.journals import LIVELY, Journal, adjust, keep_checkpoints

# 2100-01-01.
FOR_EVER_MS = 4_102_444_800_000


@dataclass(frozen=True)
class Old(Journal):
    @property
    def place(self) -> Path:
        return self.data.parent / "archive"

    def archive(self, until_ms=FOR_EVER_MS, place=None):
        return archive(str(self.data), str(place or self.place), until_ms)

    def open(self, **how):
        return closing(open_store(str(self.data), **how))

    def files(self, table="t1"):
        return sorted(self.place.glob(f"*/{table}/*/*.gz"))


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Two tables, each with a few blocks of retired shoes. The second round of t1 has been amended."""
    directory = tmp_path_factory.mktemp("played")
    with open_history(str(directory / "data")) as (store, signer):
        for table, rounds in (("t2", 6), ("t1", 28)):
            scribe = Scribe(store, signer, table, LIVELY)
            scribe.play(4)
            adjust(scribe, scribe.results[1], 700)
            scribe.play(rounds)
            scribe.change_shoe()
            scribe.play(4)
    kept = keep_checkpoints(str(directory / "data"), directory / "checkpoints.txt")
    return Old(directory / "data", kept, signer.verifier, scribe.results)


@pytest.fixture
def old(played, tmp_path):
    return replace(played, data=shutil.copytree(played.data, tmp_path / "data"))


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    program = shutil.which("minio")
    if program is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("there is no S3 server to start: install minio-server from conda-forge to run this test")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        server = Minio(program, tmp_path_factory.mktemp("minio"))
        try:
            for name, value in (ENVIRONMENT | {"AWS_ENDPOINT_URL": server.endpoint}).items():
                patch.setenv(name, value)
            server.connect()
            yield server
        finally:
            server.stop()
