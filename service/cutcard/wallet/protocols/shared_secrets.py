"""The secret that cutcard and a wallet share, for protocols that sign with an HMAC."""

import os
import secrets
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.text import is_one_line, read_text

MAX_SECRET_BYTES = 4096


def make_secret(path: Path) -> None:
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{secrets.token_hex(32)}\n")
    except FileExistsError:
        raise CutcardError(f"{path} already exists, and is never overwritten: choose another name") from None
    except OSError as error:
        raise CutcardError(f"cannot write the secret {path}: {error.strerror}") from None


def load_secret(path: Path) -> bytes:
    secret = read_text(path, MAX_SECRET_BYTES).strip()
    if not secret or not is_one_line(secret):
        raise CutcardError(f"{path} must hold the wallet's secret on one line, and nothing else")
    return secret.encode()
