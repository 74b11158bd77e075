"""The protocols' rules as experiments on a wallet. With a sound wallet each leaves the balance as it was."""

import json
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from cutcard.wallet.conformance.probe import NOTHING, Broken, Probe
from cutcard.wallet.protocols import Call, Status, Trait, WalletProtocol
from cutcard.wallet.protocols.protocol import encode

AT_ONCE = 5


class Skipped(Exception):
    """The account lacks what the rule needs."""


Experiment = Callable[[Probe], Awaitable[None]]
# Each rule with the trait that calls for it, or None if it holds in every protocol.
RULES: dict[str, tuple[Trait | None, Experiment]] = {}


def rules_of(protocol: WalletProtocol) -> dict[str, Experiment]:
    return {text: run for text, (trait, run) in RULES.items() if trait is None or trait in protocol.traits}


def _rule(text: str, trait: Trait | None = None) -> Callable[[Experiment], Experiment]:
    return lambda experiment: RULES.setdefault(text, (trait, experiment))[1]


async def _placed(p: Probe) -> Call:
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
    await p.taken(p.win(second, NOTHING), NOTHING, "the win of 0")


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
    win = p.win(bet, NOTHING)
    await p.taken(win)
    await p.taken(p.rollback(win), NOTHING, "the rollback of a win of 0")
    await p.taken(p.rollback(bet, closes=True), p.stake, "the rollback of a settled bet")


@_rule("An identical repeat is answered RS_OK and moves nothing")
async def _repeats(p: Probe) -> None:
    first, second = p.bet(p.stake), p.bet(p.stake)
    for call, moves in (
        (first, -p.stake),
        (second, -p.stake),
        (p.rollback(first), p.stake),
        (p.win(second, p.stake), p.stake),
    ):
        await p.taken(call, moves)
        await p.taken(call, NOTHING, f"the repeated {call.operation}")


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


@_rule("The same id with other content is DUPLICATE_TRANSACTION", Trait.REFUSES_DUPLICATES)
async def _duplicates(p: Probe) -> None:
    duplicate = Status.DUPLICATE_TRANSACTION
    first, second = await _placed(p), await _placed(p)
    await p.refused("a bet's id with another amount", replace(first, amount=2 * p.stake), duplicate)
    rollback = p.rollback(first)
    await p.taken(rollback, p.stake)
    other = replace(rollback, reference=second.id)
    await p.refused("a rollback's id with another reference", other, duplicate)
    win = p.win(second, p.stake)
    await p.taken(win, p.stake)
    await p.refused("a win's id with another amount", replace(win, amount=2 * p.stake), duplicate)


@_rule("A rollback may overtake its bet, which is then refused")
async def _overtaking(p: Probe) -> None:
    bet = p.bet(p.stake)
    await p.taken(p.rollback(bet), NOTHING, "the rollback of a bet not yet seen")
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
    await p.taken(win, NOTHING, "a win repeated after its rollback")
    await p.taken(p.win(second, p.stake), p.stake, "the corrected win")


@_rule("A bet above the balance is refused, and its rollback moves nothing")
async def _too_dear(p: Probe) -> None:
    bet = p.bet((p.balance // p.minor + 1) * p.minor)
    await p.refused("a bet above the balance", bet, Status.NOT_ENOUGH_MONEY, Status.LIMIT_REACHED)
    await p.taken(p.rollback(bet), NOTHING, "the rollback of a refused bet")


@_rule("A win needs its bet, in the same currency", Trait.WIN_NEEDS_BET)
async def _stray_wins(p: Probe) -> None:
    await p.refused("a win with no bet", p.win(p.bet(p.stake), p.stake), Status.TRANSACTION_DOES_NOT_EXIST)
    bet = await _placed(p)
    # Of 0, since money paid into another currency could not be put back.
    foreign = replace(
        p.win(bet, NOTHING, closes=False), currency="USD" if p.tester.currency == "EUR" else "EUR"
    )
    await p.refused("a win in another currency", foreign, Status.WRONG_CURRENCY)
    await p.taken(p.win(bet, p.stake), p.stake)


@_rule("Every call needs the signature of its own body")
async def _signatures(p: Probe) -> None:
    bet = await _placed(p)
    for call in (p.enquiry, p.bet(p.stake), p.win(bet, p.stake), p.rollback(bet)):
        another = p.client.sign(encode(p.request(replace(call, game=f"{call.game}x")).fields))
        for what, signature in (("no", ""), ("another body's", another)):
            reply = await p.send_raw(call, p.request(call), signature=signature)
            await p.expect(f"a {call.operation} with {what} signature", reply, Status.INVALID_SIGNATURE)
    await p.taken(p.win(bet, p.stake), p.stake)


@_rule("The signature is checked against the bytes as sent")
async def _exact_bytes(p: Probe) -> None:
    request = p.request(p.enquiry)
    reply = await p.send_raw(p.enquiry, request, json.dumps(request.fields, indent=3).encode())
    await p.expect("a request with spaces in its JSON", reply, Status.OK)


@_rule("A malformed bet is refused")
async def _malformed(p: Probe) -> None:
    malformed = (Status.WRONG_SYNTAX, Status.WRONG_TYPES)
    for what, amount in (("with no amount", None), ("whose amount is a word", "ten")):
        bet = p.bet(p.stake)
        request = p.request(bet)
        reply = await p.send_raw(bet, replace(request, fields=_with_amount(request.fields, amount)))
        await p.expect(f"a bet {what}", reply, *malformed)
    await p.refused("a bet of less than 0", p.bet(-p.stake), *malformed)


def _with_amount(value: Any, amount: str | None) -> Any:
    """The JSON with each field called amount changed, however deep it lies, or taken out for None."""
    if isinstance(value, list):
        return [_with_amount(each, amount) for each in value]
    if not isinstance(value, dict):
        return value
    rest = {name: _with_amount(each, amount) for name, each in value.items() if name != "amount"}
    return rest | {"amount": amount} if amount and "amount" in value else rest


def _with_token(call: Call, token: str) -> Call:
    return replace(call, account=replace(call.account, token=token))


@_rule("An unknown token is INVALID_TOKEN", Trait.CHECKS_TOKENS)
async def _unknown_token(p: Probe) -> None:
    for call in (p.enquiry, p.bet(p.stake)):
        stranger = _with_token(call, f"invalid-{uuid.uuid4()}")
        await p.refused(f"a {call.operation} with an unknown token", stranger, Status.INVALID_TOKEN)


@_rule("An expired token stops bets, but not wins, rollbacks or their repeats", Trait.CHECKS_TOKENS)
async def _expired_token(p: Probe) -> None:
    if not (token := p.tester.expired_token):
        raise Skipped("it needs --expired-token")
    await p.refused("a bet with an expired token", _with_token(p.bet(p.stake), token), Status.TOKEN_EXPIRED)
    first, second = await _placed(p), await _placed(p)
    for call in (p.rollback(first), p.win(second, p.stake)):
        await p.taken(_with_token(call, token), p.stake, f"a {call.operation} with an expired token")
        await p.taken(call, NOTHING, f"a {call.operation} repeated with a new token")


@_rule("A round whose only bet was rolled back can be closed, and closed again", Trait.CLOSES_ROUNDS)
async def _closing(p: Probe) -> None:
    await p.taken(p.rollback(await _placed(p)), p.stake)
    close = p.close()
    await p.taken(close, what="closing the round")
    await p.taken(close, what="closing the round again")


@_rule("A repeat is answered with the balance that the first answer gave", Trait.REPEATS_FIRST_ANSWER)
async def _first_answer(p: Probe) -> None:
    bet = p.bet(p.stake)
    first = await p.taken(bet, -p.stake)
    await p.taken(p.win(bet, p.stake), p.stake)
    if (await p.taken(bet, what="the repeated bet")).balance != first.balance:
        raise Broken("a bet repeated after its win was answered with another balance than at first")


@_rule("Rolling back a win stops at a balance of zero", Trait.STOPS_AT_ZERO)
async def _stops_at_zero(p: Probe) -> None:
    bet = await _placed(p)
    win = p.win(bet, 2 * p.stake, closes=False)
    await p.taken(win, 2 * p.stake)
    left = p.stake + p.balance % p.minor
    all_but_one = p.bet(p.balance - left)
    if (reply := await p.send(all_but_one)).status is Status.LIMIT_REACHED:
        await p.taken(p.rollback(win), -2 * p.stake)
        await p.taken(p.win(bet, p.stake), p.stake)
        raise Skipped("the test user may not bet nearly all of its balance")
    await p.expect("a bet of nearly all the balance", reply, Status.OK, moves=-all_but_one.amount)
    await p.taken(p.rollback(win), -left, "the rollback of a win that was partly spent")
    await p.taken(p.rollback(all_but_one), all_but_one.amount)
    # What the rollback could not take is still in the account, so the corrected win is less by that.
    corrected = left - p.stake
    await p.taken(p.win(bet, corrected), corrected, "the corrected win")
