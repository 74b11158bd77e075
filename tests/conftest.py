"""Fixtures for every test: the service's event loop, a private cache, and the two kinds of store."""

import os

import pytest

from cutcard import launch


def pytest_asyncio_loop_factories():
    return {"service": launch.new_event_loop}


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests, and the processes that they start, out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        # Playwright looks for its browsers under the cache directory too.
        if "PLAYWRIGHT_BROWSERS_PATH" not in os.environ:
            cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
            if os.path.isdir(browsers := os.path.join(cache, "ms-playwright")):
                patch.setenv("PLAYWRIGHT_BROWSERS_PATH", browsers)
        # One for the whole run, so that xdist's workers do not each work out the same strategies.
        run = tmp_path_factory.getbasetemp()
        shared = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        # Where Python may not write beside the source, each process would compile all of it again.
        if os.environ.get("PYTHONDONTWRITEBYTECODE"):
            patch.delenv("PYTHONDONTWRITEBYTECODE")
            patch.setenv("PYTHONPYCACHEPREFIX", str(shared / "bytecode"))
        yield


@pytest.fixture(scope="session")
def postgres():
    """A real server, one for each pytest process. `new_database` starts it if a test left it stopped."""
    from tests.postgres import Postgres, find_programs

    programs = find_programs()
    if programs is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("there is no PostgreSQL to start: install it (apt install postgresql) to run this test")
    server = Postgres(programs)
    try:
        server.start()
        yield server
    finally:
        server.remove()


@pytest.fixture
def database(postgres):
    """The URL of an empty database, which is dropped after the test."""
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """Where a store may be made: a directory that is not there yet, or an empty database."""
    if request.param == "sqlite":
        return str(tmp_path / "data")
    return request.getfixturevalue("database")
