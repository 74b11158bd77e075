"""Stops a table whose game or side bet returns 100% or more, unless its config allows that outright."""

from collections.abc import Iterator

from cutcard import engines
from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.built_in import UNNAMED
from cutcard.config.section import Section
from cutcard.table import side_bets_taken

ALLOW = "allow_player_edge"


def check_returns(settings: pb.Settings, table: Section, rules: Rules) -> Iterator[str]:
    """Gives the warnings. A game that a released version would have run is not refused."""
    if table.flag(ALLOW):
        return
    for key, percent in _returns(settings, rules):
        if percent < 100:
            continue
        problem = f"returns {percent:.2f}%, so the house loses on it"
        if key != "rules" or engines.ENGINE_1.first_lacked(settings.rules):
            table.refuse(key, f"{problem}: change it, or set {ALLOW} = true for the table")
        yield f"the game {problem}: change its rules, or set {ALLOW} = true"


def surely_favours_the_house(rules: Rules) -> bool:
    """Spares the usual tables a solve at every start. A test solves the most generous of these rule sets."""
    return (
        rules.decks >= 6
        and rules.surrender in ("none", "late")
        and rules.charlie != 5
        and not (rules.hit_split_aces or rules.free_double or rules.free_split)
    )


def _returns(settings: pb.Settings, rules: Rules) -> Iterator[tuple[str, float]]:
    if not surely_favours_the_house(rules):
        yield "rules", 100 - analyse(rules).house_edge_percent
    for bet in side_bets_taken(settings):
        # These two favour the house with any number of decks.
        if bet not in UNNAMED:
            yield f"side_bets.{bet.name}", odds_of(bet, rules).return_percent
