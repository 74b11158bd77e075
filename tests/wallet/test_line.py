"""A crowd's calls wait in line for a wallet."""

import asyncio

from cutcard.wallet import debits, line, outbox
from cutcard.wallet.line import BRISK_PER_SECOND, Line, Pace
from cutcard.wallet.protocols.calls import Operation
from tests.wallet.desk import debit, is_for, open_desk, until, win


def test_a_pace_is_brisk_only_while_enough_answers_came_in_the_last_second(monkeypatch):
    now_s, pace, seen = 0.0, Pace(), []
    monkeypatch.setattr(line.time, "monotonic", lambda: now_s)
    for _ in range(BRISK_PER_SECOND):
        seen.append(pace.is_brisk)
        pace.note()
    assert pace.is_brisk and not any(seen)
    now_s = 1.0
    assert not pace.is_brisk


async def test_a_waiter_who_is_cancelled_as_its_turn_comes_passes_it_on():
    waiting = Line(1)
    await waiting.enter("a")
    b, c = (asyncio.create_task(waiting.enter(name)) for name in "bc")
    await until(lambda: len(waiting) == 2)
    waiting.leave()
    b.cancel()
    assert await asyncio.wait_for(c, 60)


async def test_a_long_line_fails_no_debit_until_the_wallet_slows(tmp_path, monkeypatch):
    checks, brisk, free = [], True, asyncio.Event()
    monkeypatch.setattr(debits, "MAX_AT_ONCE", 1)
    monkeypatch.setattr(Pace, "is_brisk", property(lambda _: checks.append(1) or brisk))
    async with open_desk(tmp_path) as desk:
        monkeypatch.setattr(type(desk.cashier._share("").teller), "timeout_s", 0.01)

        async def hold(*_):
            await free.wait()

        desk.wallet.hook = hold
        desk.take(first := debit("w1"), second := debit("w2", player="bob"))
        await until(lambda: len(checks) > 2)
        assert not desk.answers(second)
        brisk = False
        assert await desk.answered(second) == (False, "BUSY", True)
        free.set()
        assert (await desk.answered(first))[0]


async def test_a_players_win_passes_the_crowds_when_they_stake_again(tmp_path, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_FIRST_ATTEMPTS", 1)
    monkeypatch.setattr(debits, "GIVE_WAY_S", 60)
    async with open_desk(tmp_path) as desk:
        bets = [debit(f"b{n}", 100, "bob", f"r{n}") for n in range(5)] + [debit("all-in", 10_000)]
        for bet in bets:
            await desk.stake(bet)
        wins, free = [win(bet, 2 * bet.amount) for bet in bets], asyncio.Event()

        async def hold(call, *_):
            if call is Operation.WIN:
                await free.wait()

        desk.wallet.hook = hold
        desk.take(*wins, again := debit("again", 20_000, round="r9"))
        await until(lambda: desk.wallet.attempts(wins[0]))
        free.set()
        assert (await desk.answered(again))[0]
        assert is_for(desk.wallet.seen[len(bets) + 1], wins[-1])
