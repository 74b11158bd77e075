"""The config's `witnesses`."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from cutcard.config.section import Section
from cutcard.journal.tlog.cosignatures import WitnessKey

WITNESS_KEYS = ("url", "key")
_NAME = re.compile("[a-z0-9][a-z0-9_-]{0,31}")


@dataclass(frozen=True, slots=True)
class WitnessConfig:
    # The studio's own name for it, in logs and metrics.
    name: str
    # What goes before /add-checkpoint.
    url: str
    key: WitnessKey


def parse_witnesses(top: Section) -> tuple[WitnessConfig, ...]:
    sections = top.section("witnesses")
    found: dict[WitnessKey, WitnessConfig] = {}
    for name in sorted(sections.values):
        if not _NAME.fullmatch(name):
            sections.refuse(name[:40], "is not a name: use 1 to 32 letters, digits, - and _")
        own = sections.section(name, WITNESS_KEYS)
        if "key" not in own:
            own.refuse("key", "is missing: give the public key that the witness publishes")
        with own.checking("key"):
            key = WitnessKey.parse(own.text("key"))
        if key in found:
            own.refuse("key", f"is the key of the witness {found[key].name} too")
        found[key] = WitnessConfig(name, _url(own), key)
    return tuple(found.values())


def _url(section: Section) -> str:
    written = section.expanded("url")
    try:
        url = urlsplit(written)
        sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        sound = False
    if not sound or not re.fullmatch(r"[!-~]+", written) or set(written) & set("@?#"):
        section.refuse(
            "url", "must be an HTTP address with no password or query, as in https://witness.example.org"
        )
    return written.rstrip("/").removesuffix("/add-checkpoint")
