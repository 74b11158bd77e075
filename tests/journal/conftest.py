import pytest

from tests.journal.desk import Desk


@pytest.fixture
def desk(location, tmp_path):
    with Desk(location, tmp_path) as opened:
        yield opened


@pytest.fixture
def sqlite_desk(tmp_path):
    with Desk(str(tmp_path / "data"), tmp_path) as opened:
        yield opened
