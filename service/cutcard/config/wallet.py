"""The config's `currencies`, and a section that names a wallet."""

import re
from collections.abc import Mapping
from pathlib import Path

from cutcard import engines
from cutcard import v1 as pb
from cutcard.config.section import Section
from cutcard.currencies import ISO_DIGITS, MAX_DECIMAL_PLACES
from cutcard.wallet.protocols import registry
from cutcard.wallet.settings import WalletSettings

WALLET_KEYS = ("protocol", "url", *registry.KEY_SETTINGS, "signature_header", "timeout_ms", "ca")
_FILES = {"key": "the RSA key that signs requests", "secret_file": "the secret that the operator shares"}


def parse_currencies(top: Section) -> dict[str, int]:
    """Decimal places by currency, from `currencies` and from its older name, `wallet.minor_digits`."""
    declared: dict[str, int] = {}
    for section in (top.section("currencies"), top.section("wallet").section("minor_digits")):
        for code in section.values:
            if not re.fullmatch(r"[a-z0-9_]{1,20}", code):
                section.refuse(code[:40], "is not a currency's code, such as BTC")
            places = section.number(code, 0, 0, MAX_DECIMAL_PLACES)
            if (earlier := declared.setdefault(code.upper(), places)) != places:
                section.refuse(code, f"is {places}, but currencies gives it {earlier} decimal places")
    return declared


def give_decimal_places(settings: pb.Settings, declared: Mapping[str, int]) -> None:
    """So that the table journals them with each amount, if its engine can."""
    if engines.numbered(settings.engine).has(pb.Limits.DESCRIPTOR.fields_by_name["decimal_places"]):
        for limits in settings.limits:
            if (places := declared.get(limits.currency, ISO_DIGITS.get(limits.currency))) is not None:
                limits.decimal_places = places


def parse_wallet(
    section: Section, base: Path, *, insecure: bool, currencies: Mapping[str, int]
) -> WalletSettings:
    name = section.text("protocol", registry.DEFAULT).lower()
    with section.checking("protocol"):
        wanted = registry.lookup(name).key_setting
    for other in registry.KEY_SETTINGS:
        if other != wanted and other in section:
            section.refuse(other, f"is not for the protocol {name}, which signs with {wanted}")
    key = section.path(wanted, base)
    if key is None:
        section.refuse(wanted, f"is missing: give the file of {_FILES[wanted]}")
    settings = WalletSettings(
        protocol=name,
        url=section.expanded("url"),
        key=key,
        signature_header=section.text("signature_header"),
        timeout_ms=section.number("timeout_ms", 2_000, 1, 60_000),
        ca=section.path("ca", base),
        minor_digits=currencies,
    )
    with section.checking():
        settings.check(insecure=insecure)
    return settings
