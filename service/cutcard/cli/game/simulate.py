"""`cutcard simulate`: the house edge, measured by playing through the real table code."""

import json
import secrets
from dataclasses import asdict
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.maths.side_bets import odds_of
from cutcard.blackjack.rules.options import spell
from cutcard.cli.game.rules import RULES_HELP, chosen_game, rule_options
from cutcard.errors import CutcardError
from cutcard.sim.direct.simulate import simulate

_MAX_ROUNDS = 10**10


@click.command(epilog=RULES_HELP)
@rule_options
@click.option(
    "--rounds",
    type=click.IntRange(1, _MAX_ROUNDS),
    metavar="N",
    default=100_000,
    show_default=True,
    help="How many rounds to play.",
)
@click.option("--seed", type=int, metavar="N", help="Gives the same figures on any number of cores.")
@click.option("--cut-card", is_flag=True, help="Play each shoe to its cut card, not a fresh one each round.")
@click.option(
    "--side-bet", "names", multiple=True, metavar="NAME", help="Also make this side bet each round."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    preset: str,
    more: tuple[str, ...],
    changes: tuple[str, ...],
    config: Path | None,
    names: tuple[str, ...],
    rounds: int,
    seed: int | None,
    cut_card: bool,
    as_json: bool,
) -> None:
    """Measure a house edge by playing basic strategy on every core.

    One seat plays through the same table code as the live service.

    \b
    Example:
      cutcard simulate european --set soft_17=hit --rounds 1000000 --seed 1
    """
    rules, known = chosen_game(preset, changes + more, config)
    if unknown := [name for name in names if spell(name) not in known]:
        raise CutcardError(f"{unknown[0][:40]!r} is not a side bet: use {', '.join(known) or 'none'}")
    side_bets = [bet for name, bet in known.items() if name in map(spell, names)]
    seed = secrets.randbelow(10**9) if seed is None else seed
    console = Console(stderr=True)
    # Drawn only as batches finish: a thread that drew it could take a Ctrl-C that is meant to be put off.
    with Progress(
        console=console, transient=True, auto_refresh=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(f"Playing {rounds:,} rounds", total=rounds)
        result = simulate(
            rules,
            rounds,
            seed,
            cut_card=cut_card,
            side_bets=side_bets,
            on_progress=lambda played: bar.update(task, completed=played, refresh=True),
        )
    computed = analyse(rules).house_edge_percent
    exact = {bet.name: odds_of(bet, rules).return_percent for bet in side_bets}
    if as_json:
        asked = {"rules": asdict(rules), "seed": seed, "cut_card": cut_card}
        document = {**asked, **asdict(result), "computed_edge_percent": round(computed, 4)}
        for name, percent in exact.items():
            document["side_bets"][name]["exact_return_percent"] = round(percent, 4)
        click.echo(json.dumps(document))
        return
    error = result.standard_error_percent
    lines = {
        "rounds": result.rounds,
        "shoes": result.shoes,
        "seed": seed,
        "house_edge_percent": f"{result.house_edge_percent:.3f}",
        "standard_error_percent": "unknown from one shoe" if error is None else f"{error:.3f}",
        "computed_edge_percent": f"{computed:.3f} (from a full shoe)",
        "rounds_per_second": f"{result.rounds_per_second:.0f}",
        "workers": result.workers,
    }
    for name, side in result.side_bets.items():
        margin = f" ± {side.standard_error_percent:.3f}" if side.standard_error_percent else ""
        lines[name] = f"returns {side.return_percent:.3f}%{margin} (exactly {exact[name]:.4f}%)"
    for name, value in lines.items():
        click.echo(f"{name + ':':23} {value}")
