"""Every irregularity that the table catches. The table in docs/pit.md is generated from this one."""

from typing import NamedTuple

from cutcard.phrases import Phrase, phrase


class Irregularity(NamedTuple):
    code: str
    halts: bool = False

    @property
    def happened(self) -> Phrase:
        return phrase(f"happened-{self.code}")

    @property
    def remedy(self) -> Phrase:
        return phrase(f"remedy-{self.code}")


# The dealer's mistakes. The card is burned or held, the act is passed over, and play goes on.
EARLY_DRAW = Irregularity("early_draw")
MISSED_PEEK = Irregularity("missed_peek")
WRONGFUL_PEEK = Irregularity("wrongful_peek")
OVERDRAW = Irregularity("overdraw")
UNDERDRAW = Irregularity("underdraw")
EARLY_END = Irregularity("early_end")
WRONGFUL_REVEAL = Irregularity("wrongful_reveal")

# The players have seen the hole card, or the table cannot be sure of the cards. A supervisor must rule.
EARLY_REVEAL = Irregularity("early_reveal", halts=True)
IMPOSSIBLE_CARD = Irregularity("impossible_card", halts=True)
MISREAD = Irregularity("misread", halts=True)
READER_GAP = Irregularity("reader_gap", halts=True)
SHOE_EMPTY = Irregularity("shoe_empty", halts=True)

# Signs of cheating, which only a reader that knows each physical card can show.
RETURNED_CARD = Irregularity("returned_card", halts=True)
FOREIGN_CARD = Irregularity("foreign_card", halts=True)

CODES = {
    each.code: each
    for each in (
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
        RETURNED_CARD,
        FOREIGN_CARD,
    )
}
