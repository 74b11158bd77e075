"""The phases of a round. The diagram in docs/architecture.md is generated from `PHASES`."""

from enum import StrEnum
from functools import cache
from typing import Literal, NamedTuple


class Phase(StrEnum):
    """What a table waits for. Each is a `DueKind` in the API."""

    NOTHING = "nothing"
    SIGN_IN = "sign_in"
    SHOE = "shoe"
    BURN = "burn"
    BETS = "bets"
    WALLET = "wallet"
    CARD = "card"
    OFFERS = "offers"
    PEEK = "peek"
    DECISION = "decision"
    REVEAL = "reveal"
    END = "end"
    RULING = "ruling"
    PAYOUTS = "payouts"


class Row(NamedTuple):
    waits_for: Literal["dealer", "players", "wallet", "table"]
    # The other phases that can come next.
    then: tuple[Phase, ...]


_P = Phase

# A round, from its first bet. Any phase can also give way to RULING, which is a halt. Before BETS, the
# table goes through whichever of NOTHING, SIGN_IN, SHOE and BURN stand in the way of a round.
PHASES = {
    _P.BETS: Row("players", (_P.WALLET, _P.CARD)),
    _P.CARD: Row("dealer", (_P.OFFERS, _P.PEEK, _P.DECISION, _P.REVEAL, _P.END)),
    _P.OFFERS: Row("players", (_P.WALLET, _P.PEEK, _P.DECISION, _P.REVEAL, _P.CARD, _P.END)),
    _P.PEEK: Row("dealer", (_P.DECISION, _P.REVEAL)),
    _P.DECISION: Row("players", (_P.WALLET, _P.CARD, _P.REVEAL, _P.END)),
    _P.WALLET: Row("wallet", (_P.BETS, _P.CARD, _P.PEEK, _P.DECISION, _P.REVEAL, _P.END)),
    _P.REVEAL: Row("dealer", (_P.CARD, _P.END)),
    _P.END: Row("dealer", (_P.PAYOUTS, _P.BETS)),
    _P.PAYOUTS: Row("table", (_P.BETS,)),
}

DEALER = 0
# The seat that a common hand lies in.
COMMON = 1


class Due(NamedTuple):
    """The one thing that a table waits for. Hands count from 1."""

    phase: Phase
    seat: int = DEALER
    hand: int = 0


# Each of these is the only one of its value, so `is` compares them.
NOTHING = Due(Phase.NOTHING)
SIGN_IN = Due(Phase.SIGN_IN)
SHOE = Due(Phase.SHOE)
BURN = Due(Phase.BURN)
BETS = Due(Phase.BETS)
WALLET = Due(Phase.WALLET)
DEALER_CARD = Due(Phase.CARD)
OFFERS = Due(Phase.OFFERS)
PEEK = Due(Phase.PEEK)
REVEAL = Due(Phase.REVEAL)
END = Due(Phase.END)
PAYOUTS = Due(Phase.PAYOUTS)
RULING = Due(Phase.RULING)
# A step of a common hand, and the card that follows it. Each player has their own hand in turn.
COMMON_DECISION = Due(Phase.DECISION, COMMON)
COMMON_CARD = Due(Phase.CARD, COMMON)


@cache
def card_to(seat: int, hand: int) -> Due:
    return Due(Phase.CARD, seat, hand)


@cache
def decision_by(seat: int, hand: int) -> Due:
    return Due(Phase.DECISION, seat, hand)
