import pytest

from tests.releases.frozen import RELEASES, Site


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def unpack(request, tmp_path, release):
    """Makes a `Site` from one of the release's folders."""

    def unpack(name):
        database = request.getfixturevalue("database") if name == "postgres" else None
        return Site(name, tmp_path, database, release)

    return unpack
