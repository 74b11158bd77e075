import re
import sys
from pathlib import Path

import pytest

from cutcard.wallet.protocols import registry

MANUAL = Path(__file__).parents[3] / "docs" / "wallet-protocols.md"


@pytest.fixture(autouse=True)
def installed_package(tmp_path, monkeypatch):
    """The manual's example, as `plain`, and some entry points that will not do."""
    manual = MANUAL.read_text()
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    [(group, entry)] = re.findall(r'entry-points\."(.*)"\]\n(.*)\n', manual)
    (tmp_path / "plain_wallet.py").write_text(f"{example}\nclass Keyless(Plain):\n    key_setting = 'pin'\n")
    (info := tmp_path / "plain_wallet-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: plain-wallet\nVersion: 1\n")
    others = "hub88 = plain_wallet:Plain\ngone = no_such:X\nother = builtins:dict\npin = plain_wallet:Keyless"
    (info / "entry_points.txt").write_text(f"[{group}]\n{entry.replace(chr(34), '')}\n{others}\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    registry.lookup.cache_clear()
    sys.modules.pop("plain_wallet", None)
