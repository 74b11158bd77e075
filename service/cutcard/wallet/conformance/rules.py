"""The protocol's rules as experiments on a wallet. With a sound wallet each leaves the balance as it was."""

import json
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum

from cutcard.errors import CutcardError
from cutcard.wallet.conformance.probe import Account, Broken, Probe, Request
from cutcard.wallet.http import HttpLink
from cutcard.wallet.protocols.hub88 import Operation, Silence, Status, encode
from cutcard.wallet.protocols.rsa_keys import sign
from cutcard.wallet.protocols.units import in_major_units
from cutcard.wallet.settings import WalletSettings

AT_ONCE = 5
STAKES_NEEDED = 10
# What to try when the very first call fails.
_ADVICE: dict[str, str] = {
    Silence.UNREACHABLE: "check the URL and --ca, or start a wallet with `cutcard wallet serve`",
    Silence.HTTP_ERROR: "the URL must be the part before /user/balance",
    Silence.TIMEOUT: "allow more time with --timeout-ms",
    Status.INVALID_SIGNATURE: "give the private half of the key that the wallet trusts with --key, "
    "and check --signature-header",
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


class _Skipped(Exception):
    """The account lacks what the rule needs."""


Experiment = Callable[[Probe], Awaitable[None]]
RULES: dict[str, Experiment] = {}


def _rule(text: str) -> Callable[[Experiment], Experiment]:
    return lambda experiment: RULES.setdefault(text, experiment)


async def check_wallet(
    settings: WalletSettings, account: Account, stake_minor: int, found: Callable[[Finding], None]
) -> int:
    """Tries every rule. Returns how far the balance ended from where it began, in the wallet's unit."""
    http = HttpLink(settings)
    try:
        probe = Probe(settings, http, account, stake_minor)
        first = await probe.send(probe.enquiry)
        if first.status is not Status.OK:
            advice = _ADVICE.get(first.status, "the wallet's own log may say why")
            raise CutcardError(f"the first call, to user/balance, got {first}: {advice}")
        opening = probe.balance = first.balance
        if opening < STAKES_NEEDED * probe.stake:
            raise CutcardError(
                f"the test account holds {in_major_units(opening)} {account.currency}, "
                f"and the check needs {in_major_units(STAKES_NEEDED * probe.stake)}"
            )
        for text, experiment in RULES.items():
            found(await _try(text, experiment, probe, opening))
        return await probe.ask_balance() - opening
    except Broken as broken:
        raise CutcardError(f"cannot read the test account's balance: {broken}") from None
    finally:
        await http.close()


async def _try(text: str, experiment: Experiment, probe: Probe, opening: int) -> Finding:
    probe.new_round()
    try:
        await experiment(probe)
    except _Skipped as skipped:
        return Finding(text, Verdict.SKIP, str(skipped))
    except BaseException as error:
        # An interrupted check puts the money back too.
        await probe.restore(opening)
        if isinstance(error, Broken):
            return Finding(text, Verdict.FAIL, str(error))
        raise
    return Finding(text, Verdict.PASS)


async def _placed(p: Probe) -> Request:
    bet = p.bet(p.stake)
    await p.taken(bet, -p.stake)
    return bet


@_rule("A bet takes its amount and a win pays its amount, to the minor unit")
async def _bet_and_win(p: Probe) -> None:
    bet = p.bet(p.stake + p.minor)
    await p.taken(bet, -p.stake - p.minor)
    await p.taken(p.win(bet, p.stake + p.minor), p.stake + p.minor)


@_rule("A round may hold several bets, and a win of 0 closes it")
async def _several_bets(p: Probe) -> None:
    first, second = await _placed(p), await _placed(p)
    await p.taken(p.win(first, 2 * p.stake, closes=False), 2 * p.stake)
    await p.taken(p.win(second, 0), 0, "the win of 0")


@_rule("A rollback returns a bet, and the round takes a new one")
async def _changed_bet(p: Probe) -> None:
    await p.taken(p.rollback(await _placed(p)), p.stake)
    await p.taken(p.rollback(await _placed(p), closes=True), p.stake)


@_rule("In a closed round, a win can be rolled back and another paid")
async def _adjustment(p: Probe) -> None:
    bet = await _placed(p)
    win = p.win(bet, 2 * p.stake)
    await p.taken(win, 2 * p.stake)
    await p.taken(p.rollback(win), -2 * p.stake, "the rollback of a win")
    await p.taken(p.win(bet, p.stake), p.stake, "the corrected win")


@_rule("A closed round can be voided, by rolling back its win and then its bet")
async def _void(p: Probe) -> None:
    bet = await _placed(p)
    win = p.win(bet, 0)
    await p.taken(win, 0)
    await p.taken(p.rollback(win), 0, "the rollback of a win of 0")
    await p.taken(p.rollback(bet, closes=True), p.stake, "the rollback of a settled bet")


@_rule("An identical repeat is answered RS_OK and moves nothing")
async def _repeats(p: Probe) -> None:
    first, second = p.bet(p.stake), p.bet(p.stake)
    for request, moves in (
        (first, -p.stake),
        (second, -p.stake),
        (p.rollback(first), p.stake),
        (p.win(second, p.stake), p.stake),
    ):
        await p.taken(request, moves)
        await p.taken(request, 0, f"the repeated {request.operation}")


@_rule("Repeats that arrive together count once")
async def _repeats_at_once(p: Probe) -> None:
    first, second = await _placed(p), p.bet(p.stake)
    await p.together("the copies of a bet", [second] * AT_ONCE, -p.stake)
    await p.together("the copies of a rollback", [p.rollback(first)] * AT_ONCE, p.stake)
    await p.together("the copies of a win", [p.win(second, p.stake)] * AT_ONCE, p.stake)


@_rule("Different transactions that arrive together all count")
async def _many_at_once(p: Probe) -> None:
    bets = [p.bet(p.stake) for _ in range(AT_ONCE)]
    await p.together("the bets", bets, -AT_ONCE * p.stake)
    await p.together("the rollbacks", [p.rollback(bet) for bet in bets[1:]], (AT_ONCE - 1) * p.stake)
    await p.taken(p.win(bets[0], p.stake), p.stake)


@_rule("The same id with other content is DUPLICATE_TRANSACTION")
async def _duplicates(p: Probe) -> None:
    duplicate = Status.DUPLICATE_TRANSACTION
    first, second = await _placed(p), await _placed(p)
    await p.refused("a bet's id with another amount", first.but(amount=2 * p.stake), duplicate)
    rollback = p.rollback(first)
    await p.taken(rollback, p.stake)
    other = rollback.but(reference_transaction_uuid=second.fields["transaction_uuid"])
    await p.refused("a rollback's id with another reference", other, duplicate)
    win = p.win(second, p.stake)
    await p.taken(win, p.stake)
    await p.refused("a win's id with another amount", win.but(amount=2 * p.stake), duplicate)


@_rule("A rollback may overtake its bet, which is then refused")
async def _overtaking(p: Probe) -> None:
    bet = p.bet(p.stake)
    await p.taken(p.rollback(bet), 0, "the rollback of a bet not yet seen")
    await p.refused("the bet that came after its rollback", bet)


@_rule("What was rolled back stays so, and is rolled back only once")
async def _after_rollback(p: Probe) -> None:
    first, second = await _placed(p), await _placed(p)
    await p.taken(p.rollback(first), p.stake)
    await p.expect("a bet repeated after its rollback", await p.send(first), *Status)
    await p.expect("a second rollback of one bet", await p.send(p.rollback(first)), *Status)
    win = p.win(second, 2 * p.stake, closes=False)
    await p.taken(win, 2 * p.stake)
    await p.taken(p.rollback(win), -2 * p.stake, "the rollback of a win")
    await p.taken(win, 0, "a win repeated after its rollback")
    await p.taken(p.win(second, p.stake), p.stake, "the corrected win")


@_rule("A bet above the balance is refused, and its rollback moves nothing")
async def _too_dear(p: Probe) -> None:
    bet = p.bet((p.balance // p.minor + 1) * p.minor)
    await p.refused("a bet above the balance", bet, Status.NOT_ENOUGH_MONEY, Status.LIMIT_REACHED)
    await p.taken(p.rollback(bet), 0, "the rollback of a refused bet")


@_rule("A win needs its bet, in the same currency")
async def _stray_wins(p: Probe) -> None:
    await p.refused("a win with no bet", p.win(p.bet(p.stake), p.stake), Status.TRANSACTION_DOES_NOT_EXIST)
    bet = await _placed(p)
    # Of 0, since money paid into another currency could not be put back.
    foreign = p.win(bet, 0, closes=False).but(currency="USD" if p.account.currency == "EUR" else "EUR")
    await p.refused("a win in another currency", foreign, Status.WRONG_CURRENCY)
    await p.taken(p.win(bet, p.stake), p.stake)


@_rule("Every call needs the signature of its own body")
async def _signatures(p: Probe) -> None:
    bet = await _placed(p)
    for request in (p.enquiry, p.bet(p.stake), p.win(bet, p.stake), p.rollback(bet)):
        for what, signature in (("no", ""), ("another body's", sign(p.key, encode(p.attempt(request))))):
            fields = p.attempt(request)
            reply = await p.send_raw(request, fields, encode(fields), signature)
            await p.expect(f"a {request.operation} with {what} signature", reply, Status.INVALID_SIGNATURE)
    await p.taken(p.win(bet, p.stake), p.stake)


@_rule("The signature is checked against the bytes as sent")
async def _exact_bytes(p: Probe) -> None:
    fields = p.attempt(p.enquiry)
    body = json.dumps(fields, indent=3).encode()
    reply = await p.send_raw(p.enquiry, fields, body, sign(p.key, body))
    await p.expect("a request with spaces in its JSON", reply, Status.OK)


@_rule("A malformed bet is refused")
async def _malformed(p: Probe) -> None:
    malformed = (Status.WRONG_SYNTAX, Status.WRONG_TYPES)
    fields = {name: value for name, value in p.bet(p.stake).fields.items() if name != "amount"}
    bare = Request(Operation.BET, fields)
    await p.refused("a bet with no amount", bare, *malformed)
    await p.refused("a bet whose amount is a word", p.bet(p.stake).but(amount="ten"), *malformed)
    await p.refused("a bet of less than 0", p.bet(-p.stake), *malformed)


@_rule("An unknown token is INVALID_TOKEN")
async def _unknown_token(p: Probe) -> None:
    for request in (p.enquiry, p.bet(p.stake)):
        stranger = request.but(token=f"invalid-{uuid.uuid4()}")
        await p.refused(f"a {request.operation} with an unknown token", stranger, Status.INVALID_TOKEN)


@_rule("An expired token stops bets, but not wins, rollbacks or their repeats")
async def _expired_token(p: Probe) -> None:
    if not (token := p.account.expired_token):
        raise _Skipped("it needs --expired-token")
    await p.refused("a bet with an expired token", p.bet(p.stake).but(token=token), Status.TOKEN_EXPIRED)
    first, second = await _placed(p), await _placed(p)
    for request in (p.rollback(first), p.win(second, p.stake)):
        await p.taken(request.but(token=token), p.stake, f"a {request.operation} with an expired token")
        await p.taken(request, 0, f"a {request.operation} repeated with a new token")
