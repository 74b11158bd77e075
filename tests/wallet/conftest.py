import pytest

from tests.wallet.desk import key_in, open_desk


@pytest.fixture
def key(tmp_path):
    return key_in(tmp_path)


@pytest.fixture
async def desk(tmp_path):
    async with open_desk(tmp_path) as desk:
        yield desk
