"""Drivers from other packages. The one used here is the example in docs/readers.md."""

import re
from pathlib import Path

import pytest

from cutcard_drivers import DriverError
from cutcard_drivers.registry import lookup, protocols
from tests.drivers.lines import Host, pseudo_terminal

MANUAL = Path(__file__).parents[2] / "docs" / "readers.md"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    (tmp_path / "acme_shoe.py").write_text(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.S)[1])
    info = tmp_path / "acme_shoe-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: acme-shoe\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[cutcard.drivers]\nacme = acme_shoe:DRIVER\nbeetek = acme_shoe:DRIVER\n"
        "absent = acme_shoe:NOTHING\nodd = acme_shoe:AcmeCodec\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_package_adds_a_protocol():
    assert "acme" in protocols()
    with pseudo_terminal() as (reader, path), Host("acme", path) as host:
        reader.write(b"As;??;Td;")
        assert host.told(3) == ["As", "misread", "Td"]


def test_a_package_cannot_replace_a_built_in_driver():
    assert lookup("beetek").title == "Bee-Tek electronic shoe"


@pytest.mark.parametrize(("name", "message"), [("absent", "failed to load"), ("odd", "is not a")])
def test_a_broken_driver_is_named(name, message):
    with pytest.raises(DriverError, match=f"'{name}' .* {message}"):
        lookup(name)
