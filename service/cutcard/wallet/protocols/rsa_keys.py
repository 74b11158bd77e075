"""The RSA key that signs requests to the wallet."""

import base64
import os
from functools import lru_cache
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from cutcard.errors import CutcardError
from cutcard.text import read_text

KEY_BITS = 2048
MAX_KEY_BYTES = 65_536


def new_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=KEY_BITS)


def public_half(path: Path) -> Path:
    return path.with_name(path.name + ".pub")


def make_key(path: Path) -> Path:
    """Writes a new private key, and its public half beside it. Returns the path of the public half."""
    public_path = public_half(path)
    for taken in (path, public_path):
        if os.path.lexists(taken):
            raise CutcardError(f"{taken} already exists, and a key is never overwritten: choose another name")
    key = new_key()
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(private)
        public_path.write_bytes(public)
    except OSError as error:
        raise CutcardError(f"cannot write the key {path}: {error.strerror}") from None
    return public_path


def load_private_key(path: Path) -> rsa.RSAPrivateKey:
    key = _load(path)
    if not isinstance(key, rsa.RSAPrivateKey):
        raise CutcardError(f"{path} is a public key: requests are signed with the private one")
    return key


def load_public_key(path: Path) -> rsa.RSAPublicKey:
    """Takes either half of the pair."""
    key = _load(path)
    return key.public_key() if isinstance(key, rsa.RSAPrivateKey) else key


def _load(path: Path) -> rsa.RSAPrivateKey | rsa.RSAPublicKey:
    pem = "\n".join(
        line.strip() for line in read_text(path, MAX_KEY_BYTES).splitlines() if line.strip()
    ).encode()
    key: object
    try:
        key = _parse(pem)
    except TypeError:
        raise CutcardError(f"{path} has a passphrase: remove it with `openssl pkey`") from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, rsa.RSAPrivateKey | rsa.RSAPublicKey):
        raise CutcardError(f"{path} is not an RSA key in PEM form: make one with `cutcard wallet key`")
    if key.key_size < KEY_BITS:
        raise CutcardError(f"{path} is a key of {key.key_size} bits: it needs at least {KEY_BITS}")
    return key


# OpenSSL tests a private key's primes each time, and every check of the config loads it again.
@lru_cache(maxsize=2)
def _parse(pem: bytes) -> object:
    if b"PRIVATE KEY-----" in pem:
        return serialization.load_pem_private_key(pem, password=None)
    return serialization.load_pem_public_key(pem)


def sign(key: rsa.RSAPrivateKey, body: bytes) -> str:
    return base64.b64encode(key.sign(body, padding.PKCS1v15(), hashes.SHA256())).decode()


def is_signed(key: rsa.RSAPublicKey, body: bytes, signature: str) -> bool:
    try:
        key.verify(base64.b64decode(signature, validate=True), body, padding.PKCS1v15(), hashes.SHA256())
    except (InvalidSignature, ValueError):
        return False
    return True
