import datetime
import ipaddress
import ssl
import stat
from decimal import Decimal

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

from cutcard.errors import CutcardError
from cutcard.wallet.cashier import WalletAway
from cutcard.wallet.protocols.rsa_keys import is_signed, load_private_key, load_public_key, make_key, sign
from cutcard.wallet.protocols.units import shown
from cutcard.wallet.settings import WalletSettings
from tests.wallet.desk import answer, open_desk

URL = "https://wallet.test/base"
PEM = serialization.Encoding.PEM


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"url": "wallet.test"}, "HTTP address"),
        ({"url": "ftp://wallet.test"}, "HTTP address"),
        ({"url": "https://wallet.test:99999"}, "HTTP address"),
        ({"url": "https://[::1"}, "HTTP address"),
        ({"url": "https://wallet.test/a b"}, "HTTP address"),
        ({"url": "https://me:hunter2@wallet.test"}, "no password"),
        ({"url": "https://wallet.test/?hunter2"}, "query"),
        ({"url": "http://wallet.test"}, "use https"),
        ({"signature_header": "X: y\r\n"}, "cannot carry"),
        ({"signature_header": "content-LENGTH"}, "cannot carry"),
        ({"timeout_ms": 0}, "50 to 60000"),
        ({"protocol": "soap"}, "unknown wallet protocol 'soap': use one of betwin, hub88"),
        ({"protocol": "betwin"}, "the wallet's secret on one line"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(key, changes, cause):
    with pytest.raises(CutcardError, match=cause) as refusal:
        WalletSettings(**{"url": URL, "key": key} | changes).check()
    assert "hunter2" not in str(refusal.value)


def test_a_currency_is_known_or_declared(key):
    settings = WalletSettings("http://wallet.test", key, minor_digits={"MBTC": 5})
    settings.check(insecure=True)
    settings.check_currencies(["EUR", "JPY", "MBTC"])
    with pytest.raises(CutcardError, match=r"'EURO' is not an ISO 4217 currency.*currencies"):
        settings.check_currencies(["EUR", "EURO"])


def test_amounts_are_shown_without_rounding():
    amounts = [shown(Decimal(amount)) for amount in ("0", "1E-8", "-0.5", "12.34500", "1E+2")]
    assert (amounts, shown(Decimal("7.00"), 0)) == (["0.00", "0.00000001", "-0.50", "12.345", "100.00"], "7")


def test_a_new_key_is_private_and_never_overwritten(tmp_path):
    public = make_key(path := tmp_path / "new.key")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    signature = sign(load_private_key(path), b"body")
    assert is_signed(load_public_key(public), b"body", signature)
    assert not any(is_signed(load_public_key(public), b"body", bad) for bad in ("", "é", signature[4:]))
    with pytest.raises(CutcardError, match="never overwritten"):
        make_key(path)
    with pytest.raises(CutcardError, match="is a public key"):
        load_private_key(public)


def test_a_key_is_read_however_it_was_saved(key):
    numbers = load_private_key(key).public_key().public_numbers()
    key.write_bytes(key.read_text().replace("\n", " \r\n\r\n  ").encode("utf-16"))
    assert load_public_key(key).public_numbers() == numbers


def test_a_key_that_will_not_do_is_refused(key):
    def pem(private, encryption=None):
        form = serialization.PrivateFormat.PKCS8
        return private.private_bytes(PEM, form, encryption or serialization.NoEncryption())

    for cause, content in {
        "passphrase": pem(load_private_key(key), serialization.BestAvailableEncryption(b"word")),
        "not an RSA key": pem(ed25519.Ed25519PrivateKey.generate()),
        "1024 bits": pem(rsa.generate_private_key(65537, 1024)),
        "PEM form": b"",
    }.items():
        key.write_bytes(content)
        with pytest.raises(CutcardError, match=cause):
            load_private_key(key)


async def test_a_certificate_is_trusted_only_through_the_authority_given(tmp_path, key):
    private, name = load_private_key(key), x509.Name.from_rfc4514_string("CN=wallet")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, private.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False
        )
        .sign(private, hashes.SHA256())
    )
    ca = tmp_path / "ca.pem"
    ca.write_bytes("# Főtanúsítvány\n".encode() + certificate.public_bytes(PEM))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(ca, key)

    async def balance(request):
        return answer(await request.json(), balance=5000 if request.headers.get("X-Other") else 0)

    app = web.Application()
    app.router.add_post("/user/balance", balance)
    server = TestServer(app)
    await server.start_server(ssl=context)
    try:
        async with open_desk(tmp_path, str(server.make_url("")), ca=ca, signature_header="X-Other") as desk:
            assert await desk.cashier.balance("ann", "EUR", "bj1") == 5
        async with open_desk(tmp_path, str(server.make_url(""))) as desk:
            with pytest.raises(WalletAway, match="UNREACHABLE"):
                await desk.cashier.balance("ann", "EUR", "bj1")
    finally:
        await server.close()
    with pytest.raises(CutcardError, match="holds no certificate"):
        WalletSettings(URL, key, ca=key).check()
