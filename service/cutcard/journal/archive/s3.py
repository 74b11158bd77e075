"""A bucket in S3, or in a server that speaks it, as a place for blocks."""

import base64
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import md5

import botocore.session  # type: ignore[import-untyped]
from botocore.config import Config  # type: ignore[import-untyped]
from botocore.exceptions import BotoCoreError, ClientError  # type: ignore[import-untyped]

from cutcard.journal.store import ArchiveAway
from cutcard.text import printable

# A table waits while a ruling on one of its archived rounds is looked up.
_CONFIG = Config(
    connect_timeout=2,
    read_timeout=3,
    retries={"mode": "standard", "total_max_attempts": 2},
    # Not every server knows the newer checksums, and a block has its own.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class Bucket:
    """Credentials come from wherever AWS's own tools find them."""

    def __init__(self, bucket: str, prefix: str, endpoint: str, region: str) -> None:
        self._bucket = bucket
        self._prefix = f"{prefix}/" if prefix else ""
        self._name = f"s3://{bucket}/{prefix}"
        with self._explained():
            self._client = botocore.session.get_session().create_client(
                "s3", region_name=region or None, endpoint_url=endpoint or None, config=_CONFIG
            )

    def put(self, name: str, data: bytes) -> None:
        # A bucket with object lock demands a checksum.
        checksum = base64.b64encode(md5(data, usedforsecurity=False).digest()).decode()
        with self._explained(unless=("PreconditionFailed",)):
            self._client.put_object(
                Bucket=self._bucket, Key=self._prefix + name, Body=data, ContentMD5=checksum, IfNoneMatch="*"
            )

    def copies(self, name: str, most: int) -> Iterator[bytes]:
        key = self._prefix + name
        if (latest := self._read(key, most)) is not None:
            yield latest
        # Object lock keeps a version, but lets a newer one or a delete marker hide it.
        versions = []
        with self._explained(unless=("AccessDenied", "NotImplemented")):
            versions = self._client.list_object_versions(Bucket=self._bucket, Prefix=key).get("Versions", [])
        for version in reversed(versions):
            if (earlier := self._read(key, most, VersionId=version["VersionId"])) is not None:
                yield earlier

    def _read(self, key: str, most: int, **which: str) -> bytes | None:
        with self._explained(unless=("NoSuchKey", "NoSuchVersion")):
            found = self._client.get_object(Bucket=self._bucket, Key=key, **which)
            with closing(found["Body"]) as body:
                # Only a read to the end finds out that the connection broke off.
                return bytes(body.read(most) if found["ContentLength"] > most else body.read())
        return None

    @contextmanager
    def _explained(self, unless: tuple[str, ...] = ()) -> Iterator[None]:
        try:
            yield
        # botocore raises ValueError for an endpoint that it cannot use.
        except (BotoCoreError, ClientError, ValueError) as error:
            if not (isinstance(error, ClientError) and error.response["Error"].get("Code") in unless):
                cause = printable(" ".join(str(error).split())[:300])
                raise ArchiveAway(f"cannot use {self._name}: {cause}") from None
