"""Which timer runs in each phase."""

from enum import StrEnum
from typing import NamedTuple

from cutcard.blackjack.round.phases import PHASES, Phase
from cutcard.table.rounds.rounds import Rounds
from cutcard.table.session.session import Session


class Wait(StrEnum):
    """What a timer waits for."""

    BETS = "bets"
    OFFERS = "offers"
    DECISION = "decision"
    WALLET = "wallet"
    # For the wallets of a crowd, once the cards are out.
    FOLLOW = "follow"
    QUIET = "quiet"
    OVERDUE = "overdue"
    IDLE = "idle"


# The players' windows, which video lag holds open.
WINDOWS = frozenset({Wait.BETS, Wait.OFFERS, Wait.DECISION})
# These show in `Due.deadline_ms`.
DEADLINES = WINDOWS | {Wait.WALLET, Wait.FOLLOW}

_FOR_THE_DEALER = {Phase.BURN, *(phase for phase, row in PHASES.items() if row.waits_for == "dealer")}


class Timer(NamedTuple):
    id: int
    duration_ms: int
    deadline_ms: int
    wait: Wait
    # Tells this wait from the next of its kind.
    mark: int

    @property
    def game(self) -> bool:
        """Firing it moves the game on."""
        return self.wait not in (Wait.OVERDUE, Wait.IDLE)


def wanted(
    session: Session, rounds: Rounds, phase: Phase, prompt: int, now_ms: int
) -> tuple[Wait, int, int] | None:
    """The wait, its mark and its length in milliseconds. A length of 0 means that the timer is off."""
    timers = session.settings.timers
    if phase in _FOR_THE_DEALER:
        if timers.assumed_end_ms and phase is Phase.END and session.settings.current.assume_end:
            return Wait.QUIET, prompt, timers.assumed_end_ms
        return Wait.OVERDUE, prompt, timers.overdue_ms
    if rounds.current and rounds.current.waits_for_crowds_wallets:
        return Wait.FOLLOW, prompt, timers.follow_ms or timers.wallet_ms
    match phase:
        case Phase.DECISION:
            return Wait.DECISION, prompt, timers.decision_ms and timers.decision_ms + timers.video_lag_ms
        case Phase.OFFERS:
            return Wait.OFFERS, prompt, timers.offers_ms and timers.offers_ms + timers.video_lag_ms
        case Phase.WALLET:
            return Wait.WALLET, prompt, timers.wallet_ms
        case Phase.BETS if rounds.staked and timers.betting_ms:
            return Wait.BETS, prompt, timers.betting_ms + timers.video_lag_ms
        case Phase.BETS if timers.idle_seat_ms:
            staked = rounds.current.ledger.seats if rounds.current else ()
            if deadlines_ms := session.seats.idle_deadlines_ms(timers.idle_seat_ms, staked):
                first_ms = min(deadlines_ms.values())
                return Wait.IDLE, first_ms, max(first_ms - now_ms, 1)
    return None
