"""The config files that ship are valid, and the example is complete and true."""

import re
import tomllib
from dataclasses import replace

import pytest
from click.testing import CliRunner

from cutcard.blackjack.rules.options import OPTIONS
from cutcard.cli.service.config import check
from cutcard.config import service, table
from cutcard.sim.authority import Authority
from cutcard.wallet.protocols.rsa_keys import make_key
from tests.deploy.tools import DEPLOY

EXAMPLE = DEPLOY / "cutcard.example.toml"


def switched_on(text):
    return re.sub(r"(?m)^#(?=\S)", "", text)


def keys_in(values):
    return {*values, *(key for value in values.values() if isinstance(value, dict) for key in keys_in(value))}


@pytest.mark.parametrize("edit", [str, switched_on], ids=["as it is", "with every setting on"])
@pytest.mark.parametrize("file", sorted(DEPLOY.rglob("*.toml")), ids=lambda file: file.parent.name)
def test_config_check_passes(file, edit, tmp_path, monkeypatch):
    authority = Authority(tmp_path)
    cert, key = authority.issue("server")
    for name, target in {"tls.crt": cert, "tls.key": key, "ca.crt": authority.path}.items():
        (tmp_path / name).symlink_to(target)
    make_key(tmp_path / "wallet.key")
    (tmp_path / "cards.csv").write_text("04A1B2C3,As\n")
    monkeypatch.setenv("DATABASE_URL", "postgresql://cutcard@db/cutcard")
    monkeypatch.setenv("POD_NAME", "cutcard-0")
    monkeypatch.setenv("POD_NAMESPACE", "cutcard")
    copy = tmp_path / "cutcard.toml"
    copy.write_text(edit(file.read_text()).replace('"/secrets/', '"'))

    (tmp_path / "locales").mkdir()
    result = CliRunner().invoke(check, [str(copy)], catch_exceptions=False)

    assert result.output.endswith("The file is valid.\n")


def test_the_example_has_every_key():
    values = tomllib.loads(switched_on(EXAMPLE.read_text()))
    assert set(values) == set(service._KEYS)
    assert set(values["security"]) == set(service._SECURITY_KEYS)
    assert {*values["wallet"], "secret_file"} == set(service.WALLET_KEYS)
    assert set(values["node"]) == set(service._NODE_KEYS)
    assert keys_in(values["defaults"]) | keys_in(values["tables"]) >= {
        *table.TABLE_KEYS,
        *table._READER_KEYS,
        *table._LIMIT_KEYS,
        *table._TIMERS_MS,
        *OPTIONS,
    }


def test_the_example_shows_the_defaults():
    example = service.load_config(EXAMPLE)
    bare = service.parse_config({"tables": {"bj1": {"reader": {"agent": True}}}}, DEPLOY)
    assert replace(example, tables={}) == replace(bare, tables={}, sealing_key=DEPLOY / "sealing.key")
    assert example.tables["bj1"].settings == bare.tables["bj1"].settings

    rules = tomllib.loads(switched_on(EXAMPLE.read_text()))["defaults"]["rules"]
    spelled = service.parse_config({"tables": {"bj1": {"reader": {"agent": True}, "rules": rules}}}, DEPLOY)
    assert spelled.tables["bj1"].settings == bare.tables["bj1"].settings
