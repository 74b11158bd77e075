import time

import grpc
import pytest

from cutcard.errors import CutcardError
from cutcard.sim.authority import Authority
from tests.rig import Remote, rig, until

TLS = {"cert": "server.pem", "key": "server.key"}
EXPIRY = "cutcard_certificate_expiry_timestamp_seconds{use=server}"


async def reaches(r, authority=None, identity=None):
    cert, key = (path.read_bytes() for path in identity) if identity else (None, None)
    credentials = authority and grpc.ssl_channel_credentials(authority.path.read_bytes(), key, cert)
    async with Remote(r.service.address, credentials=credentials) as remote:
        try:
            return bool(await remote.call("GetCaller"))
        except grpc.aio.AioRpcError as error:
            assert error.code() == grpc.StatusCode.UNAVAILABLE
            return False


async def test_mutual_tls_admits_only_the_authoritys_certificates(tmp_path):
    ours, theirs = Authority(tmp_path), Authority(tmp_path, "other")
    ours.issue("server")
    async with rig(tmp_path, security=TLS | {"client_ca": "ca.pem"}) as r:
        assert await reaches(r, ours, ours.issue("studio"))
        assert not await reaches(r, ours, theirs.issue("stranger"))
        assert not await reaches(r, ours)
        assert not await reaches(r)


async def test_a_certificate_changes_without_a_restart_and_a_bad_one_changes_nothing(tmp_path):
    old, new = Authority(tmp_path, "old"), Authority(tmp_path, "new")
    old.issue("server", days=1)
    async with rig(tmp_path, security=TLS) as r:
        assert (await r.metrics())[EXPIRY] < time.time() + 2 * 86_400
        (tmp_path / "server.pem").write_text("half written")
        assert await reaches(r, old)
        new.issue("server", days=90)
        assert await reaches(r, new)
        assert not await reaches(r, old)

        async def renewed():
            return (await r.metrics())[EXPIRY] > time.time() + 80 * 86_400

        await until(renewed)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"key": "other.key"}, "other.key is not the key of"),
        ({"cert": "server.key"}, "server.key holds no certificate"),
        ({"client_ca": "missing.pem"}, "cannot read .*missing.pem"),
    ],
)
async def test_bad_files_are_named(tmp_path, files, cause):
    authority = Authority(tmp_path)
    authority.issue("server")
    authority.issue("other")
    with pytest.raises(CutcardError, match=cause):
        async with rig(tmp_path, security=TLS | files):
            pass
