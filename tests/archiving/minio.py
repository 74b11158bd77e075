"""A real S3 server for tests, on a free port of the loopback interface."""

import itertools
import os
import socket
import subprocess
import time
from contextlib import suppress

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

USER, PASSWORD = "test-only-user", "test-only-password"
PATIENCE_S = 60
# With these and an endpoint, a client has no reason to ask any other address.
ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": USER,
    "AWS_SECRET_ACCESS_KEY": PASSWORD,
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "no_proxy": "127.0.0.1",
}


class Minio:
    def __init__(self, program, home):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.endpoint = f"http://{address}"
        self._numbers = itertools.count(1)
        settings = {"ROOT_USER": USER, "ROOT_PASSWORD": PASSWORD, "BROWSER": "off", "UPDATE": "off"}
        with (home / "log").open("w") as log:
            self._process = subprocess.Popen(
                [program, "server", "--quiet", "--address", address, str(home / "objects")],
                env={"HOME": str(home)} | {f"MINIO_{name}": value for name, value in settings.items()},
                stdout=log,
                stderr=log,
            )
        self._log = home / "log"

    def connect(self):
        """With ENVIRONMENT set."""
        self.client = botocore.session.get_session().create_client(
            "s3", endpoint_url=self.endpoint, config=Config(retries={"total_max_attempts": 1})
        )
        deadline = time.monotonic() + PATIENCE_S
        while True:
            with suppress(BotoCoreError, ClientError):
                return self.client.list_buckets()
            assert self._process.poll() is None and time.monotonic() < deadline, self._log.read_text()
            time.sleep(0.05)

    def locked_bucket(self):
        """The name of a new bucket, in which nobody can delete a version for a day."""
        name = f"locked-{next(self._numbers)}"
        self.client.create_bucket(Bucket=name, ObjectLockEnabledForBucket=True)
        rule = {"DefaultRetention": {"Mode": "COMPLIANCE", "Days": 1}}
        self.client.put_object_lock_configuration(
            Bucket=name, ObjectLockConfiguration={"ObjectLockEnabled": "Enabled", "Rule": rule}
        )
        return name

    def url(self, bucket):
        return f"s3://{bucket}/studio?endpoint={self.endpoint}"

    def stop(self):
        self._process.terminate()
        self._process.wait()
