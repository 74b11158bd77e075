"""An archive in a real S3 server, with object lock."""

import json
import socket

import pytest
from botocore.exceptions import ClientError

from cutcard.audit.verify.verifier import verify_store
from cutcard.journal.archive.places import open_place
from cutcard.journal.store import ArchiveAway, BadBlock
from tests.cli.in_process import run_here


def test_locked_blocks_outlast_an_overwrite_and_a_delete(played, old, s3):
    bucket = s3.locked_bucket()
    # The endpoint comes from the environment, and the store remembers it.
    to = f" S3://{bucket}//studio/"
    done = run_here("audit", "archive", "--data", old.data, "--to", to, "--until", "2100-01-01", "--json")
    printed = json.loads(done.stdout)
    versions = s3.client.list_object_versions(Bucket=bucket)["Versions"]
    assert printed["to"] == s3.url(bucket) and printed["blocks"] == len(versions) > 3
    first, second = (each["Key"] for each in versions[:2])
    with pytest.raises(ClientError, match="WORM"):
        s3.client.delete_object(Bucket=bucket, Key=first, VersionId=versions[0]["VersionId"])
    open_place(s3.url(bucket)).put(first.removeprefix("studio/"), b"other")
    assert s3.client.list_object_versions(Bucket=bucket)["Versions"] == versions
    s3.client.delete_object(Bucket=bucket, Key=first)
    s3.client.put_object(Bucket=bucket, Key=second, Body=b"other")
    assert old.logs() == played.logs() and verify_store(str(old.data), old.known).ok


def test_a_block_that_is_missing_changed_or_refused_is_named(old, s3, monkeypatch):
    s3.client.create_bucket(Bucket="plain")
    old.archive(place=s3.url("plain"))
    first, second, *_ = (each["Key"] for each in s3.client.list_objects_v2(Bucket="plain")["Contents"])
    s3.client.delete_object(Bucket="plain", Key=first)
    s3.client.put_object(Bucket="plain", Key=second, Body=b"other")
    with old.open() as store:
        with pytest.raises(BadBlock, match=f"{first[-32:]}, .* is missing from s3://plain/studio"):
            store.row("t1", 1)
        with pytest.raises(BadBlock, match=f"{second[-32:]}, .* has been changed"):
            store.row("t1", 257)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
    with old.open() as store, pytest.raises(ArchiveAway, match=r"records 513 to 768 .*SignatureDoesNotMatch"):
        store.row("t1", 513)


def test_nothing_is_deleted_without_a_bucket_or_a_server(old, s3):
    with pytest.raises(ArchiveAway, match="NoSuchBucket"):
        old.archive(place=s3.url("absent"))
    with socket.socket() as deaf, pytest.raises(ArchiveAway, match="Could not connect"):
        deaf.bind(("127.0.0.1", 0))
        old.archive(place=f"s3://plain/studio?endpoint=http://127.0.0.1:{deaf.getsockname()[1]}")
    with old.open() as store:
        assert store.archive.first_kept("t1") == 1 and not store.archive.places()
