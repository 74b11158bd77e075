"""Times cutcard's table beside the `blackjack21` package, on the same game, chart and core.

pip install --target /tmp/peer blackjack21==5.0.0
PYTHONPATH=/tmp/peer python benchmarks/blackjack21_peer.py --rounds 100000
"""

import random
import time
from collections.abc import Iterator
from dataclasses import replace

import blackjack21 as peer
import click

from cutcard.blackjack.maths import Strategy
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import PRESETS
from cutcard.sim.direct.heads_up import BET, HeadsUp
from cutcard.sim.direct.simulate import Sums

# The one game that the package deals, given that the player stops splitting at four hands.
RULES = replace(PRESETS["american"], split_deal="both_first")
PENETRATION = 0.75
# The package names a result and leaves the money to its caller.
PAYS = {
    "BLACKJACK": 1.5,
    "PLAYER_WIN": 1,
    "DEALER_BUST": 1,
    "PUSH": 0,
    "SURRENDER": -0.5,
    "PLAYER_BUST": -1,
    "DEALER_WIN": -1,
}
# The chart looks only at values, so one suit serves.
CARDS = {value: rank + "s" for value, rank in enumerate("23456789TA", 2)}


class LazyDeck(peer.Deck):
    """Shuffles as it is drawn from, as cutcard's simulator does, so that only the game logic is compared."""

    def shuffle(self) -> None:
        pass

    def draw_card(self) -> peer.Card:
        cards = self.cards
        pick = int(random.random() * len(cards))
        cards[pick], cards[-1] = cards[-1], cards[pick]
        return super().draw_card()


def peer_shoes(deck: peer.Deck, strategy: Strategy, rounds: int, cut_card: bool) -> Iterator[tuple[int, int]]:
    table = peer.Table([("player", BET)], deck)
    while rounds:
        deck.reset()
        played = net = 0
        while not played or (cut_card and played < rounds and deck.penetration < PENETRATION):
            net += peer_round(table, strategy)
            played += 1
        rounds -= played
        yield played, net


def peer_round(table: peer.Table, strategy: Strategy) -> int:
    table.start_game()
    up_card, hands = CARDS[table.dealer.hand[0].value], table.players[0].hands
    while (hand := table.current_hand) is not None:
        choices = {action.value for action in table.available_actions()}
        if len(hands) == RULES.max_hands:
            choices.discard("split")
        choice = strategy.choose([CARDS[card.value] for card in hand], up_card, choices, split=len(hands) > 1)
        getattr(table, "double_down" if choice == "double" else choice)()
    return sum(int(hand.bet * PAYS[hand.result.value]) for hand in hands)


@click.command()
@click.option("--rounds", type=click.IntRange(1000), default=100_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(rounds: int, seed: int) -> None:
    """Print each engine's rounds for a second of CPU, and the house edge that it found."""
    analysis = analyse(RULES)
    strategy = analysis.strategy
    click.echo(f"{rounds:,} rounds each; the computed edge is {analysis.house_edge_percent:.3f}%")
    for cut_card in (False, True):
        random.seed(seed)
        own, lazy = (kind(peer.DEFAULT_SUITS, count=RULES.decks) for kind in (peer.Deck, LazyDeck))
        engines = {
            "cutcard": HeadsUp(RULES, strategy, random.Random(seed), cut_card=cut_card).shoes(rounds),
            "blackjack21": peer_shoes(own, strategy, rounds, cut_card),
            "blackjack21, lazy shuffle": peer_shoes(lazy, strategy, rounds, cut_card),
        }
        for name, shoes in engines.items():
            started = time.process_time()
            sums = Sums.over(shoes)
            pace = rounds / (time.process_time() - started)
            click.echo(
                f"{'cut card' if cut_card else 'fresh shoe':12}{name:27}{pace:8,.0f} rounds/s"
                f"{sums.house_edge_percent:8.2f}% ± {sums.standard_error_percent:.2f}"
            )


if __name__ == "__main__":
    main()
