"""One journal for the tests to read, and a copy of it for each test to spoil."""

import pytest

from tests.audit.journals import make_journal


@pytest.fixture(scope="session")
def honest(tmp_path_factory):
    return make_journal(tmp_path_factory.mktemp("honest"))


@pytest.fixture
def journal(honest, tmp_path):
    return honest.copy(tmp_path)
