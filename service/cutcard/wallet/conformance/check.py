"""Tries each rule of its protocol on a wallet, and says what it found."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from cutcard.currencies import decimal_places
from cutcard.errors import CutcardError
from cutcard.wallet.client import WalletClient
from cutcard.wallet.conformance.probe import Broken, Probe, Tester
from cutcard.wallet.conformance.rules import Experiment, Skipped, rules_of
from cutcard.wallet.protocols.calls import Silence, Status
from cutcard.wallet.protocols.units import shown
from cutcard.wallet.settings import WalletSettings

STAKES_NEEDED = 10
# What to try when the very first call fails.
_ADVICE: dict[str, str] = {
    Silence.UNREACHABLE: "check the URL and --ca, or start a wallet with `cutcard wallet serve`",
    Silence.HTTP_ERROR: "the URL must be the wallet's base address, and --protocol its protocol",
    Silence.TIMEOUT: "allow more time with --timeout-ms",
    Status.INVALID_SIGNATURE: "give the private half of the key that the wallet trusts with --key, "
    "or its secret with --secret-file, and check --signature-header",
    Status.WRONG_CURRENCY: "give the user's currency with --currency",
    **dict.fromkeys(
        (Status.INVALID_TOKEN, Status.TOKEN_EXPIRED, Status.USER_DISABLED),
        "give a test user and its game token with --user and --token",
    ),
}


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    verdict: Verdict
    detail: str = ""


async def check_wallet(
    settings: WalletSettings, tester: Tester, stake_minor: int, found: Callable[[Finding], None]
) -> Decimal:
    """Returns how far the balance ended from where it began, in major units."""
    settings.check_currencies([tester.currency])
    client = WalletClient(settings)
    try:
        probe = Probe(client, tester, decimal_places(tester.currency, settings.minor_digits), stake_minor)
        first = await probe.send(probe.enquiry)
        if first.status is not Status.OK or first.balance is None:
            advice = _ADVICE.get(first.status, "the wallet's own log may say why")
            raise CutcardError(
                f"the first call, to {probe.request(probe.enquiry).path}, got {first}: {advice}"
            )
        opening = probe.balance = first.balance
        if opening < STAKES_NEEDED * probe.stake:
            raise CutcardError(
                f"the test account holds {shown(opening)} {tester.currency}, "
                f"and the check needs {shown(STAKES_NEEDED * probe.stake)}"
            )
        for text, experiment in rules_of(client.protocol).items():
            found(await _try(text, experiment, probe, opening))
        return await probe.ask_balance() - opening
    except Broken as broken:
        raise CutcardError(f"cannot read the test account's balance: {broken}") from None
    finally:
        await client.close()


async def _try(text: str, experiment: Experiment, probe: Probe, opening: Decimal) -> Finding:
    probe.new_round()
    try:
        await experiment(probe)
    except Skipped as skipped:
        return Finding(text, Verdict.SKIP, str(skipped))
    except BaseException as error:
        # An interrupted check puts the money back too.
        await probe.restore(opening)
        if isinstance(error, Broken):
            return Finding(text, Verdict.FAIL, str(error))
        raise
    return Finding(text, Verdict.PASS)
