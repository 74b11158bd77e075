"""Files whose shape would cost far more than their size. Each is refused or cheap, under a cap on memory."""

import gzip
import subprocess
import sys

import pytest

from tests.rig import PATIENCE_S

MIB = 2**20
HEADER = b"transaction_uuid,kind,currency,amount\n"
READERS = {
    "config": "from cutcard.config.service import load_config; load_config(path)",
    "script": "from cutcard.sim.scripts.file import read_scripts\n"
    "print([getattr(line, 'error', 'a script') for line in read_scripts(path.open('rb'), 'it')])",
    "statement": "from cutcard.wallet.statements.reading import Layout, read_statement\n"
    "list(read_statement(path, Layout()))",
    "cards": "from cutcard_drivers.card_table import load; load(path)",
    "checkpoints": "from cutcard.journal.tlog.checkpoint_file import read_checkpoints\n"
    "list(read_checkpoints(path))",
    "bundle": "from cutcard.audit.verify.verifier import Known, verify_bundle; verify_bundle(path, Known())",
}
FILES = {
    "a key of many parts": ("config", lambda: b"a." * 30_000 + b"a = 1", "limit of 16 parts"),
    "quoted parts": ("config", lambda: b"\n[" + b'"a.\\"" . \'b\'.' * 9_000 + b"a]", "line 2 has a key"),
    "many tables": (
        "config",
        lambda: b"".join(b"t%d.a.b.c.d.e.f.g.h.i=1\n" % n for n in range(140_000)),
        "dots and brackets",
    ),
    "blank lines": ("script", lambda: b"\n" * 60 * MIB, "limit of 2,000,000 lines"),
    "a script after blank lines": (
        "script",
        lambda: b" \r\n" * 1_900_000 + b'{"bets": {"1": 1000}, "play": "' + b"stand " * 100_000 + b'"}',
        "['a script']",
    ),
    "one long line": ("script", lambda: b'{"id": [' + b"[]," * 3 * MIB, "longer than the limit"),
    "one quoted row": ("statement", lambda: HEADER + b'"a\n",' * 8 * MIB, "line 2: the row is longer"),
    "empty rows": ("statement", lambda: HEADER + b"\n" * 60 * MIB, "rows together are empty"),
    "short rows": ("cards", lambda: b"ab\n" * 2_700_000, "more than the limit of"),
    "blank checkpoints": ("checkpoints", lambda: b"\n" * MIB + b"x", "10,000 blank lines"),
    "a blank bundle": ("bundle", lambda: gzip.compress(b"\n" * MIB) * 1_000, "is not a bundle"),
}


@pytest.mark.parametrize(("reader", "content", "told"), FILES.values(), ids=FILES)
def test_a_costly_file_is_refused_or_cheap(tmp_path, reader, content, told):
    (tmp_path / "file").write_bytes(content())
    program = (
        "import pathlib, resource; path = pathlib.Path('file')\n"
        f"resource.setrlimit(resource.RLIMIT_DATA, ({400 * MIB},) * 2)\n{READERS[reader]}"
    )
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_S)
    (tmp_path / "file").unlink()
    assert told in (done.stdout + done.stderr).splitlines()[-1]
