import pytest

from tests.releases.frozen import Site


@pytest.fixture
def unpack(request, tmp_path):
    """Makes a `Site` from one of the release's folders."""

    def unpack(name):
        return Site(name, tmp_path, request.getfixturevalue("database") if name == "postgres" else None)

    return unpack
