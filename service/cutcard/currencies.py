"""How many decimal places each currency has."""

from collections.abc import Mapping
from typing import Protocol

from cutcard.errors import CutcardError

MAX_DECIMAL_PLACES = 8

# ISO 4217 as of 2026-01-01, and the withdrawn ANG and BGN, by number of minor digits. No funds or metals.
_CODES = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF",
    2: """
        AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF
        CHF CNY COP CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL
        HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP
        MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD
        SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD UYU UZS
        VED VES WST XCD XCG YER ZAR ZMW ZWG
    """,
    3: "BHD IQD JOD KWD LYD OMR TND",
}
ISO_DIGITS = {code: digits for digits, codes in _CODES.items() for code in codes.split()}


class UnknownCurrency(CutcardError):
    """Nothing says how large the currency's minor unit is. A guess could be wrong a hundredfold."""


def decimal_places(currency: str, declared: Mapping[str, int]) -> int:
    places = declared.get(currency, ISO_DIGITS.get(currency))
    if places is None:
        raise UnknownCurrency(
            f"{currency[:20]!r} is not an ISO 4217 currency, so its minor unit is unknown: give its number "
            f"of decimal places, 0 to {MAX_DECIMAL_PLACES}, in the config's currencies"
        )
    return places


class InCurrency(Protocol):
    """Whatever names a currency and its decimal places: limits, a wager, a seat's result or a transfer."""

    @property
    def currency(self) -> str: ...

    @property
    def decimal_places(self) -> int | None: ...


def journaled_places(of: InCurrency) -> int | None:
    """None if the table was not told them, as in the first release. A message gives 0 for an unset field."""
    has_field = getattr(of, "HasField", None)
    return None if has_field and not has_field("decimal_places") else of.decimal_places
