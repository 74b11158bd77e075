"""One outside witness for all the tests of a process."""

from contextlib import closing

import pytest

from cutcard.runtime.witnessing import publisher
from tests.witnessing.parts import OutsideWitness


@pytest.fixture(scope="session")
def witness(tmp_path_factory):
    with closing(OutsideWitness(tmp_path_factory.mktemp("witness"))) as running:
        yield running


@pytest.fixture(autouse=True)
def patient_last_turn(monkeypatch):
    monkeypatch.setattr(publisher, "_LAST_TURN_S", 60)
