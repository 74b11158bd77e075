"""`cutcard rules`: a rule set in plain words, with its basic strategy, house edge and side bets."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

import click

from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.maths.strategy import EARLY_SURRENDER, Plan, Row, Strategy
from cutcard.blackjack.rules.options import OPTIONS, PRESETS, Rules, RulesError, make_rules, spell
from cutcard.blackjack.rules.warnings import warnings
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.blackjack.side_bets.built_in import BUILT_IN
from cutcard.config.service import load_config
from cutcard.table import rules_from_proto, side_bets_taken
from cutcard.wording import fill, sentence
from cutcard.wording.published import pay_table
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
    """Gives a command `preset`, `changes`, `more` and `config`, for `chosen_game`."""
    command = click.option(
        "--config", type=click.Path(path_type=Path), help="Take PRESET as the id of a table in this file."
    )(command)
    command = click.option(
        "--set", "changes", multiple=True, metavar="KEY=VALUE...", help="Change rules of the preset."
    )(command)
    # An option takes one value, so in `--set a=1 b=2` the second arrives as an argument.
    return click.argument("preset")(click.argument("more", nargs=-1, metavar="")(command))


def chosen_game(preset: str, changes: Sequence[str], config: Path | None) -> tuple[Rules, dict[str, SideBet]]:
    """With the rules go a table's own side bets, or else all the built-in ones."""
    if config is None:
        return make_rules(_changes({"preset": preset}, changes)), BUILT_IN
    tables = load_config(config).tables
    if (table := tables.get(spell(preset))) is None:
        raise RulesError(f"{config} has no table {preset[:40]!r}: it has {', '.join(list(tables)[:20])}")
    rules = make_rules(asdict(rules_from_proto(table.settings.rules)) | _changes({}, changes))
    return rules, {bet.name: bet for bet in side_bets_taken(table.settings)}


def _changes(choices: dict[str, str], changes: Sequence[str]) -> dict[str, str]:
    for change in changes:
        written, equals, value = change.partition("=")
        if not equals:
            raise RulesError(f"{change[:40]!r} sets no rule: write --set KEY=VALUE, as in --set decks=6")
        if (key := spell(written)) in choices:
            raise RulesError(f"the rule {key[:40]!r} is given twice")
        choices[key] = value
    return choices


@click.group()
def command() -> None:
    """Show a rule set, its basic strategy and its house edge."""


@command.command(epilog=RULES_HELP)
@rule_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def show(
    preset: str, more: tuple[str, ...], changes: tuple[str, ...], config: Path | None, as_json: bool
) -> None:
    """Print the rules in plain words, the basic strategy chart, the house edge and each side bet's return.

    The chart and the edge are computed, which takes a few seconds the first time for each rule set.

    \b
    Example:
      cutcard rules show american --set decks=2 --set soft_17=hit
      cutcard rules show bj1 --config cutcard.toml
    """
    rules, side_bets = chosen_game(preset, changes + more, config)
    for warning in warnings(rules, side_bets=False):
        click.echo(f"warning: {warning}", err=True)
    analysis, paragraphs = analyse(rules), [sentence(each) for each in describe(rules)]
    pay_tables = [fill(pay_table(bet, rules)) for bet in side_bets.values()]
    if as_json:
        document = {
            "rules": asdict(rules),
            "description": paragraphs,
            "strategy": _as_json(analysis.strategy),
            "house_edge_percent": round(analysis.house_edge_percent, 4),
            "side_bets": {table.name: _pay_table_as_json(table) for table in pay_tables},
        }
        click.echo(json.dumps(document))
        return
    click.secho("Rules\n", bold=True)
    for paragraph in paragraphs:
        click.echo(click.wrap_text(paragraph, initial_indent="- ", subsequent_indent="  "))
    if pay_tables:
        click.secho(f"\n{'Side bets' if config else 'Built-in side bets'}, with exact returns\n", bold=True)
    for table in pay_tables:
        lines = "; ".join(f"{line.name} pays {line.pays}" for line in table.lines)
        start = f"{table.name:14} {table.return_percent:8.4f}%  "
        click.echo(click.wrap_text(lines, initial_indent=start, subsequent_indent=" " * len(start)))
    click.secho("\nBasic strategy, by the dealer's up card", bold=True)
    click.echo("\n".join(_chart(analysis.strategy)))
    click.secho(f"\nhouse_edge_percent: {analysis.house_edge_percent:.3f}", bold=True)
    click.echo("Of the first bet, from a full shoe, by this chart, never taking insurance or even money.")


def _as_json(strategy: Strategy) -> dict[str, object]:
    document: dict[str, object] = {
        section: {label: _by_up_card(row) for label, row in rows.items()}
        for section, rows in _sections(strategy).items()
    }
    if strategy.longer:
        document["by_cards"] = {str(cards): _as_json(chart) for cards, chart in strategy.longer.items()}
    if strategy.free:
        document["free"] = _as_json(strategy.free)
    return document


def _pay_table_as_json(table: pb.PayTable) -> dict[str, object]:
    lines = [{"name": e.name, "pays": e.pays, "chance": e.chance, "text": e.text} for e in table.lines]
    percent = round(table.return_percent, 4)
    return {"title": table.title, "description": table.text, "lines": lines, "return_percent": percent}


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
            yield _row(label, row)
            used.update(*row)
    yield from _exceptions(strategy)
    yield "\n" + ", ".join(f"{letter} {words}" for act, (letter, _, words) in _ACTS.items() if act in used)
    yield "A small letter is the next best, for when the first is not allowed: Dh is double, or else hit."


def _exceptions(strategy: Strategy) -> Iterator[str]:
    """The rows of the other charts that differ from the first."""
    charts = [(f"With {cards} cards", chart, False) for cards, chart in strategy.longer.items()]
    if free := strategy.free:
        charts.append(("A hand from a free split", free, True))
        charts += [(f"A free hand of {cards} cards", chart, False) for cards, chart in free.longer.items()]
    usual = _sections(strategy)
    for heading, chart, two_cards in charts:
        rows = [
            _row(f"{section[0]}{label}", row)
            for section, rows in _sections(chart).items()
            for label, row in rows.items()
            if row != tuple(plan if two_cards else plan[-1:] for plan in usual[section][label])
        ]
        if rows:
            yield f"\n{heading}, where it differs from the first chart (h is hard, s is soft)"
            yield from rows


def _row(label: str, row: Row) -> str:
    return f"{label:>5} " + "".join(map(_cell, _by_up_card(row).values()))


def _cell(plan: Plan) -> str:
    # A pair that cannot be split again is played by its total.
    acts = plan[: plan.index("split") + 1] if "split" in plan else plan
    letters = "".join(_ACTS[act][0] for act in acts).capitalize()
    return click.style(f"{letters:>5}", fg=_ACTS[plan[0]][1])
