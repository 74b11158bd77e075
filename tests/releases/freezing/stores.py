"""Writes a release's folders, and packs them."""

import asyncio
import lzma
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.postgres import find_programs
from tests.releases.freezing import story
from tests.releases.freezing.studio import Studio
from tests.releases.running import Folder

HERE = Path(__file__).parent
CASES = HERE.parents[1] / "cases"


def write(scratch, postgres):
    _sqlite(scratch / "sqlite")
    _postgres(scratch / "postgres", postgres)
    _rules(scratch / "rules")
    _config(scratch / "config", scratch / "postgres")


def _sqlite(path):
    studio = Studio(path, "first")
    asyncio.run(story.play(studio, "data"))
    shutil.rmtree(path / "first")
    export = "audit export --data data --sealing-key store.key"
    studio.run(
        "audit backup --data data --out backup",
        f"{export} --table crowd --retired-only --out bundle.jsonl.gz",
        f"{export} --round {studio.disputed} --witness witness.pub --out proof.jsonl.gz",
    )


def _postgres(path, server):
    studio = Studio(path, server.new_database())
    asyncio.run(story.play(studio, server.new_database()))
    command = [find_programs() / "pg_dump", "--no-owner", "--no-privileges", "--inserts", studio.data]
    lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
    # psql's own commands, and a setting that only newer servers know.
    unportable = ("\\restrict", "\\unrestrict", "SET transaction_timeout", "-- Dumped")
    (path / "dump.sql").write_text("".join(line for line in lines if not line.startswith(unportable)))


def _rules(path):
    path.mkdir()
    scripts = "".join(file.read_text() for file in [*sorted(CASES.glob("*.jsonl")), HERE / "rounds.jsonl"])
    (path / "scripts.txt").write_text(scripts + story.script_of_a_crowd())
    _, key = Folder(path, "data").run("play scripts.txt --data data --json", "key show --data data")
    (path / "latest.pub").write_text(key)
    (path / "data/checkpoints.txt").rename(path / "checkpoints.txt")


def _config(path, lender):
    shutil.copytree(HERE / "config", path)
    for name in ("wallet.key", "wallet.secret", "signing.key", "store.key", "cards.csv"):
        shutil.copyfile(lender / name, path / name)
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=studio.example")
    # RFC 5280's date for a certificate that never expires.
    valid = datetime(2020, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *valid)
    certificate = builder.add_extension(x509.BasicConstraints(True, None), True).sign(key, hashes.SHA256())
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (path / "server.pem").write_bytes(certificate.public_bytes(pem))
    (path / "server.key").write_bytes(key.private_bytes(pem, form, serialization.NoEncryption()))


def keep(source, target):
    for file in source.rglob("*"):
        if file.is_dir() or file.suffix in (".db-shm", ".log", ".token") or file.name == "lock":
            continue
        copy, content = target / file.relative_to(source), file.read_bytes()
        if content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            if file.suffix in (".db", ".db-wal", ".spool", ".sql", ".txt", ".jsonl"):
                copy, content = copy.with_name(f"{copy.name}.xz"), lzma.compress(content)
            copy.write_bytes(content)
