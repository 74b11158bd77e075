"""All that a table's players must be told: its rules, its pay tables, and what each bet returns."""

from collections.abc import Sequence

from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.options import Rules
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.phrases.encoding import encode
from cutcard.wording.rules import describe, describe_return
from cutcard.wording.side_bets import describe_line, describe_side_bet


def published(rules: Rules, side_bets: Sequence[SideBet]) -> pb.GetRulesResponse:
    """With phrases and no sentences. It takes seconds of CPU for a new rule set."""
    percent = 100 - analyse(rules).house_edge_percent
    return pb.GetRulesResponse(
        paragraphs_phrase=map(encode, (*describe(rules), describe_return(percent))),
        return_percent=percent,
        side_bets=[pay_table(bet, rules) for bet in side_bets],
    )


def pay_table(bet: SideBet, rules: Rules) -> pb.PayTable:
    odds = odds_of(bet, rules)
    table = pb.PayTable(
        name=bet.name,
        title=bet.title,
        text_phrase=encode(describe_side_bet(bet, odds.return_percent)),
        return_percent=odds.return_percent,
    )
    for line in bet.lines:
        chance, text = float(odds.chances[line.name]), encode(describe_line(line))
        table.lines.add(name=line.name, pays=line.pays, chance=chance, text_phrase=text)
    return table
