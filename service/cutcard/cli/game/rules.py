"""`cutcard rules`: a rule set in plain words, with its basic strategy and house edge."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TypeVar

import click

from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.maths.strategy import EARLY_SURRENDER, Plan, Row, Strategy
from cutcard.blackjack.rules.options import OPTIONS, PRESETS, Rules, RulesError, make_rules, spell
from cutcard.blackjack.rules.warnings import warnings
from cutcard.wording.rules import describe

Command = TypeVar("Command", bound=Callable[..., None])

# The values of the cards, in the order in which charts show them.
_NAMES = {**{value: str(value) for value in range(2, 11)}, 1: "A"}
_ACTS = {
    "hit": ("H", None, "hit"),
    "stand": ("S", "yellow", "stand"),
    "double": ("D", "green", "double"),
    "split": ("P", "cyan", "split"),
    "surrender": ("R", "red", "surrender"),
    EARLY_SURRENDER: ("E", "magenta", "surrender before the peek"),
}

RULES_HELP = f"Presets: {', '.join(PRESETS)}.\n\n\b\nRules:\n" + "\n".join(
    f"  {key:24}{', '.join(map(spell, values))}" for key, values in OPTIONS.items()
)


def rule_options(command: Command) -> Command:
    """Gives a command `preset`, `changes` and `more`, for `chosen_rules`."""
    command = click.option(
        "--set", "changes", multiple=True, metavar="KEY=VALUE...", help="Change rules of the preset."
    )(command)
    # An option takes one value, so in `--set a=1 b=2` the second arrives as an argument.
    return click.argument("preset")(click.argument("more", nargs=-1, metavar="")(command))


def chosen_rules(preset: str, changes: Sequence[str]) -> Rules:
    choices = {"preset": preset}
    for change in changes:
        written, equals, value = change.partition("=")
        if not equals:
            raise RulesError(f"{change[:40]!r} sets no rule: write --set KEY=VALUE, as in --set decks=6")
        if (key := spell(written)) in choices:
            raise RulesError(f"the rule {key[:40]!r} is given twice")
        choices[key] = value
    return make_rules(choices)


@click.group()
def command() -> None:
    """Show a rule set, its basic strategy and its house edge."""


@command.command(epilog=RULES_HELP)
@rule_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def show(preset: str, more: tuple[str, ...], changes: tuple[str, ...], as_json: bool) -> None:
    """Print the rules in plain words, the basic strategy chart and the house edge.

    The chart and the edge are computed, which takes a few seconds the first time for each rule set.

    \b
    Example:
      cutcard rules show american --set decks=2 --set soft_17=hit
    """
    rules = chosen_rules(preset, changes + more)
    for warning in warnings(rules, side_bets=False):
        click.echo(f"warning: {warning}", err=True)
    analysis = analyse(rules)
    if as_json:
        document = {
            "rules": asdict(rules),
            "description": describe(rules),
            "strategy": {
                section: {label: _by_up_card(row) for label, row in rows.items()}
                for section, rows in _sections(analysis.strategy).items()
            },
            "house_edge_percent": round(analysis.house_edge_percent, 4),
        }
        click.echo(json.dumps(document))
        return
    click.secho("Rules\n", bold=True)
    for paragraph in describe(rules):
        click.echo(click.wrap_text(paragraph, initial_indent="- ", subsequent_indent="  "))
    click.secho("\nBasic strategy, by the dealer's up card", bold=True)
    click.echo("\n".join(_chart(analysis.strategy)))
    click.secho(f"\nhouse_edge_percent: {analysis.house_edge_percent:.3f}", bold=True)
    click.echo("Of the first bet, from a full shoe, by this chart, never taking insurance or even money.")


def _sections(strategy: Strategy) -> dict[str, Mapping[str, Row]]:
    return {
        "hard": {str(points): row for points, row in strategy.hard.items()},
        "soft": {str(points): row for points, row in strategy.soft.items()},
        "pairs": {name: strategy.pairs[value] for value, name in _NAMES.items() if value in strategy.pairs},
    }


def _by_up_card(row: Row) -> dict[str, Plan]:
    return {name: row[value - 1] for value, name in _NAMES.items()}


def _chart(strategy: Strategy) -> Iterator[str]:
    used: set[str] = set()
    for section, rows in _sections(strategy).items():
        if rows:
            yield f"\n{section:6}" + "".join(f"{name:>5}" for name in _NAMES.values())
        for label, row in rows.items():
            yield f"{label:>5} " + "".join(map(_cell, _by_up_card(row).values()))
            used.update(*row)
    yield "\n" + ", ".join(f"{letter} {words}" for act, (letter, _, words) in _ACTS.items() if act in used)
    yield "A small letter is the next best, for when the first is not allowed: Dh is double, or else hit."


def _cell(plan: Plan) -> str:
    # A pair that cannot be split again is played by its total.
    acts = plan[: plan.index("split") + 1] if "split" in plan else plan
    letters = "".join(_ACTS[act][0] for act in acts).capitalize()
    return click.style(f"{letters:>5}", fg=_ACTS[plan[0]][1])
