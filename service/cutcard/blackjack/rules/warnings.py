"""Rule sets that are allowed, but are probably not what the house meant."""

from cutcard.blackjack.rules.options import Rules

_FEWEST_DECKS_FOR_SIDE_BETS = 6


def warnings(rules: Rules, side_bets: bool) -> list[str]:
    found = []
    if rules.even_money and rules.blackjack_pays == "6:5":
        found.append("even money overpays where blackjack pays 6:5: set even_money = false")
    if side_bets and rules.decks < _FEWEST_DECKS_FOR_SIDE_BETS:
        found.append(
            f"the side bets' pay tables are made for 6 to 8 decks, and return much less with {rules.decks}: "
            "set max_side_bet = 0, or use more decks"
        )
    return found
