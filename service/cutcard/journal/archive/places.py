"""Where blocks are kept: a directory or a bucket, and how each is written down."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol
from urllib.parse import parse_qsl, urlencode

from cutcard.journal.archive.directory import Directory
from cutcard.journal.store import StoreError
from cutcard.text import is_one_line

MAX_PLACE_CHARS = 700
_S3 = re.compile(r"s3://([a-z0-9][a-z0-9._-]{2,62})(?:/([^?]*))?(?:\?(.*))?", re.IGNORECASE)
_OPTIONS = {"endpoint": re.compile(r"https?://[^\s@?#]+"), "region": re.compile(r"[\w-]+")}
_FORM = "give a directory, or s3://BUCKET/PREFIX with ?endpoint=URL&region=NAME if they are needed"


class Place(Protocol):
    def put(self, name: str, data: bytes) -> None:
        """Durably, and whole or not at all. Whatever has that name already is left as it is."""

    def copies(self, name: str, most: int) -> Iterator[bytes]:
        """So many bytes at most of each that has the name. Raises ArchiveAway if that cannot be told."""


def parse_place(written: str, base: Path) -> str:
    """As the store remembers it, so that it means the same in any shell. It never holds a secret."""
    text = written.strip()
    if not text or len(text) > MAX_PLACE_CHARS or not is_one_line(text):
        raise StoreError(f"an archive's place is one line of 1 to {MAX_PLACE_CHARS} characters: {_FORM}")
    if not re.match(r"s3:|[a-z][a-z0-9+.-]+://", text, re.IGNORECASE):
        return os.path.abspath(base / os.path.expanduser(text))
    bucket, prefix, options = _split(text)
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    options = ({"endpoint": endpoint} if endpoint else {}) | options
    # Nothing is quoted, since a mistake here may well be a password.
    if any(key not in _OPTIONS or not _OPTIONS[key].fullmatch(value) for key, value in options.items()):
        raise StoreError(
            "an archive in S3 takes only endpoint=http(s)://HOST:PORT and region=NAME."
            " Credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        )
    query = urlencode(sorted(options.items()), safe=":/[]")
    return f"s3://{bucket}/{prefix}{'?' * bool(query)}{query}"


def open_place(place: str) -> Place:
    if not place.startswith("s3:"):
        return Directory(Path(place))
    try:
        from cutcard.journal.archive.s3 import Bucket
    except ImportError:
        raise StoreError(
            "an archive in S3 needs botocore: install cutcard with its extra, as cutcard[s3]"
        ) from None
    bucket, prefix, options = _split(place)
    return Bucket(bucket, prefix, options.get("endpoint", ""), options.get("region", ""))


def _split(url: str) -> tuple[str, str, dict[str, str]]:
    if not (match := _S3.fullmatch(url)):
        raise StoreError(f"that is no place for an archive: {_FORM}")
    prefix = "/".join(filter(None, (match[2] or "").split("/")))
    options = parse_qsl(match[3] or "", keep_blank_values=True)
    return match[1], prefix, {key.lower(): value for key, value in options}
