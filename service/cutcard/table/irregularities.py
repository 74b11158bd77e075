"""Every slip that the table catches, with its remedy. The table in docs/pit.md is generated from this one."""

from dataclasses import dataclass

from cutcard import v1 as pb
from cutcard.table.needs import need
from cutcard.table.state import MAX_CODES_IN_A_RESULT, State


@dataclass(frozen=True, slots=True)
class Slip:
    code: str
    happened: str
    remedy: str
    halts: bool = False


EARLY_DRAW = Slip(
    "early_draw",
    "A card was drawn while none was due.",
    "It is a stray card: it is burned or held.",
)
MISSED_PEEK = Slip(
    "missed_peek",
    "A card was drawn after the deal, before the peek.",
    "It is a stray card: it is burned or held. The peek is still due.",
)
WRONGFUL_PEEK = Slip(
    "wrongful_peek",
    "The dealer peeked while no peek was due.",
    "It is recorded, and gets no answer.",
)
OVERDRAW = Slip(
    "overdraw",
    "A card was drawn after the dealer's hand was complete.",
    "It is burned, and the result stands.",
)
UNDERDRAW = Slip(
    "underdraw",
    "The dealer tried to end the round with a card still to draw.",
    "The round stays open, and the dealer draws.",
)
EARLY_END = Slip(
    "early_end",
    "The dealer tried to end the round before it was complete.",
    "The round stays open.",
)
EARLY_REVEAL = Slip(
    "early_reveal",
    "The hole card was turned before the turns were over.",
    "Resume to play on with it face up and the offers closed, or void the round.",
    halts=True,
)
WRONGFUL_REVEAL = Slip(
    "wrongful_reveal",
    "The dealer reported a reveal with no card face down.",
    "It is recorded.",
)
IMPOSSIBLE_CARD = Slip(
    "impossible_card",
    "A card came up once more than the shoe holds it.",
    "The read is struck, and any card that was due is still due. Check the card and the shoe.",
    halts=True,
)
MISREAD = Slip(
    "misread",
    "The reader saw a card and could not read it.",
    "Key the card in, or resume and scan it again.",
    halts=True,
)
READER_GAP = Slip(
    "reader_gap",
    "The reader was out of touch in mid-round, so a card may have been missed.",
    "Resume once the felt matches the screen.",
    halts=True,
)
SHOE_EMPTY = Slip(
    "shoe_empty",
    "A card is due, and the count says that the shoe is empty.",
    "Void the round and change the shoe.",
    halts=True,
)

CODES = {
    slip.code: slip
    for slip in (
        EARLY_DRAW,
        MISSED_PEEK,
        WRONGFUL_PEEK,
        OVERDRAW,
        UNDERDRAW,
        EARLY_END,
        EARLY_REVEAL,
        WRONGFUL_REVEAL,
        IMPOSSIBLE_CARD,
        MISREAD,
        READER_GAP,
        SHOE_EMPTY,
    )
}


def report(state: State, slip: Slip, tell_dealer: str = "", *, halts: bool = False) -> None:
    """`tell_dealer` is the remedy as it applies now. It leads the dealer's prompt."""
    remedy = tell_dealer or slip.remedy
    irregularity = pb.Irregularity(
        code=slip.code,
        dealer=state.dealer,
        round=state.round_id,
        due=need(state).kind,
        text=f"{slip.happened} {remedy}",
        remedy=remedy,
        halts=halts or slip.halts,
    )
    state.events.append(pb.Event(irregularity=irregularity))
    state.slips.append(irregularity)
    if len(state.codes) < MAX_CODES_IN_A_RESULT:
        state.codes.append(slip.code)
    state.notice, state.notice_sequence = tell_dealer, state.sequence
    if irregularity.halts:
        halt(state, slip.code, irregularity.text)


def halt(state: State, code: str, text: str) -> None:
    """A table that is already halted keeps its first cause."""
    if state.halt is None:
        state.halt = pb.Halt(code=code, text=text, since_ms=state.now_ms)
        state.halt_sequence = state.sequence
        state.timer = None
        state.events.append(pb.Event(halted=state.halt))


def markdown() -> str:
    rows = [
        f"| `{slip.code}` | {slip.happened} | {'yes' if slip.halts else 'no'} | {slip.remedy} |"
        for slip in CODES.values()
    ]
    return "\n".join(["| code | what happened | halts | remedy |", "|---|---|---|---|", *rows])
