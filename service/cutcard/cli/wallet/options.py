"""The option shared by the commands that convert money for a wallet."""

import re

import click

from cutcard.currencies import MAX_DECIMAL_PLACES


def _parse(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, int]:
    digits = {}
    for pair in pairs:
        match = re.fullmatch(rf"\s*([A-Z0-9_]+)\s*=\s*([0-{MAX_DECIMAL_PLACES}])\s*", pair.upper())
        if not match:
            raise click.BadParameter(
                f"write a currency and 0 to {MAX_DECIMAL_PLACES} decimal places, as in HUF=0"
            )
        digits[match[1]] = int(match[2])
    return digits


minor_digits_option = click.option(
    "--minor-digits",
    metavar="CODE=N",
    multiple=True,
    callback=_parse,
    help="A currency's decimal places, as in `currencies` of the config file. May be repeated.",
)
