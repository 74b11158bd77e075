"""Where a store is: a directory or a PostgreSQL URL."""

import re

from cutcard.journal.store import StoreError
from cutcard.text import printable

_SCHEME = re.compile(r"\s*([A-Za-z][A-Za-z0-9+.-]+)://")


def is_postgres(location: str) -> bool:
    """False for a directory. Refuses what is neither."""
    text = str(location)
    if scheme := _SCHEME.match(text):
        if scheme[1].lower() in ("postgresql", "postgres"):
            return True
        raise StoreError(
            f"a journal cannot be kept at a {scheme[1]}:// URL: give a directory or postgresql://"
        )
    # Taken for a directory, these would put a password into a file name.
    if re.match(r"\s*(postgres(ql)?:|(host|dbname|user|password)=)", text, re.IGNORECASE):
        raise StoreError("write a database as a URL: postgresql://USER:PASSWORD@HOST:PORT/DATABASE")
    if not text.strip() or "\0" in text:
        raise StoreError(
            "the journal's location is empty or not text: give a directory or a postgresql:// URL"
        )
    return False


def describe(location: str) -> str:
    """The location as it may be shown, without a password."""
    text = str(location)
    scheme = _SCHEME.match(text)
    if not scheme:
        return printable(text)
    rest = re.sub(r"[?&]\w*password=.*", "", text[scheme.end() :], flags=re.DOTALL)
    credentials, at, place = rest.rpartition("@")
    return printable(f"{scheme[1]}://{credentials.partition(':')[0]}{at}{place.partition('?')[0].strip()}")
