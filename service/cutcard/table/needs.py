"""The one thing that is due, leaving any halt aside, and the checks that a command comes at its time."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.choices import OBJECTION, Choice, Offer
from cutcard.table.box import Need
from cutcard.table.felt import OFFERS, Felt
from cutcard.table.refusal import Refusal
from cutcard.table.state import Round, State

NOTHING = Need(pb.DUE_KIND_NOTHING)
SIGN_IN = Need(pb.DUE_KIND_SIGN_IN)
SHOE = Need(pb.DUE_KIND_SHOE)
BURN = Need(pb.DUE_KIND_BURN)
BETS = Need(pb.DUE_KIND_BETS)
WALLET = Need(pb.DUE_KIND_WALLET)


def need(state: State) -> Need:
    round = state.round
    if round is None:
        return between_rounds(state)
    felt = round.felt
    if felt is None:
        return WALLET if round.betting_closed else BETS
    if round.pending and not (felt.need is OFFERS and open_offers(round)):
        return WALLET
    return felt.need


def between_rounds(state: State) -> Need:
    """BETS once nothing stands in the way of a round."""
    if state.status != pb.TABLE_STATUS_OPEN:
        return NOTHING
    if not state.dealer:
        return SIGN_IN
    if state.shoe is None or state.shoe.cut_card_out:
        return SHOE
    return BURN if state.burns_due else BETS


def open_offers(round: Round) -> dict[int, tuple[Offer, ...]]:
    """The seats that can still answer, with what each is offered."""
    if round.felt is None or round.offers_closed:
        return {}
    insuring = {wager.seat for wager in round.pending.values()}
    return {seat: offers for seat, offers in round.felt.offers.items() if seat not in insuring}


def objection(round: Round, felt: Felt, choice: Choice) -> str:
    """Why the hand in turn may not make this choice; "" if it may. The prompt and the check both ask here."""
    if choice in round.unpaid:
        return "the wallet did not confirm the stake"
    _, seat, number = felt.need
    hands = felt.boxes[seat].hands
    return OBJECTION[choice](felt.rules, hands[number - 1], len(hands))


_WORDS = {
    pb.DUE_KIND_NOTHING: "a supervisor to open it",
    pb.DUE_KIND_SIGN_IN: "a dealer to sign in",
    pb.DUE_KIND_SHOE: "a new shoe",
    pb.DUE_KIND_BURN: "a card to burn",
    pb.DUE_KIND_BETS: "bets",
    pb.DUE_KIND_WALLET: "the wallet",
    pb.DUE_KIND_OFFERS: "answers to the offers",
    pb.DUE_KIND_PEEK: "the peek",
    pb.DUE_KIND_REVEAL: "the reveal",
    pb.DUE_KIND_END: "the end of the round",
    pb.DUE_KIND_RULING: "a supervisor's ruling",
}


def in_words(kind: pb.DueKind.ValueType, seat: int) -> str:
    """Completes "the table waits for"."""
    if kind == pb.DUE_KIND_CARD:
        return f"a card for seat {seat}" if seat else "a card for the dealer"
    return f"seat {seat}'s decision" if kind == pb.DUE_KIND_DECISION else _WORDS[kind]


def not_due(state: State, what: str) -> Refusal:
    kind, seat, _ = need(state)
    return Refusal(pb.REASON_NOT_DUE, f"{what}: the table waits for {in_words(kind, seat)}")


def require_running(state: State) -> None:
    if state.halt is not None:
        raise Refusal(pb.REASON_TABLE_HALTED, "the table is halted until a supervisor rules")


def require_round(state: State, named: str) -> Round:
    if state.round is not None and state.round.id == named:
        return state.round
    if state.status != pb.TABLE_STATUS_OPEN:
        status = "paused" if state.status == pb.TABLE_STATUS_PAUSED else "closed"
        raise Refusal(pb.REASON_TABLE_NOT_OPEN, f"the table is {status}")
    kind, seat, _ = need(state)
    now = (
        f"the open one is {state.round_id}" if state.round else f"the table waits for {in_words(kind, seat)}"
    )
    raise Refusal(pb.REASON_WRONG_ROUND, f"round {named[:100]!r} is not open: {now}")
