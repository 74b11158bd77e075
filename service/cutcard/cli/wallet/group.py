"""`cutcard wallet`: a signing key, a reference wallet, and a test of an operator's wallet."""

import asyncio
import dataclasses
import json
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from cutcard.cli.wallet.options import minor_digits_option
from cutcard.table import MAX_STAKE
from cutcard.text import printable
from cutcard.wallet.conformance.check import Finding, Verdict, check_wallet
from cutcard.wallet.conformance.probe import Tester
from cutcard.wallet.protocols import registry
from cutcard.wallet.protocols.rsa_keys import make_key, public_half
from cutcard.wallet.protocols.shared_secrets import make_secret
from cutcard.wallet.protocols.units import shown, wire_digits
from cutcard.wallet.reference.ledger import Ledger
from cutcard.wallet.reference.server import OPENING_BALANCE, Faults, ReferenceWallet
from cutcard.wallet.settings import MAX_TIMEOUT_MS, MIN_TIMEOUT_MS, WalletSettings
from cutcard.wallet.statements.reading import write_statement

_KEY = Path("wallet.key")
_SECRET = Path("wallet.secret")
_TEST_ACCOUNT = "cutcard-check"
_FILE = click.Path(path_type=Path, dir_okay=False)
_data = click.option("--data", type=_FILE, default="wallet.db", help="The reference wallet's SQLite file.")
_header = click.option(
    "--signature-header",
    metavar="NAME",
    default="",
    show_default=False,
    help="The signature's header.  [default: the protocol's]",
)
_protocol = click.option(
    "--protocol", metavar="NAME", default=registry.DEFAULT, help="hub88, betwin, or one that is installed."
)
_secret_file = click.option(
    "--secret-file", type=_FILE, help="The shared secret, for betwin.  [default: wallet.secret]"
)


def _rate(name: str, default: float, meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def check(_: click.Context, __: click.Parameter, rate: float) -> float:
        # click's own range lets "nan" through.
        if not 0 <= rate <= 1:
            raise click.BadParameter("give a share from 0 to 1, such as 0.05")
        return rate

    return click.option(name, metavar="0..1", default=default, callback=check, help=meaning)


@click.group("wallet", context_settings={"show_default": True})
def command() -> None:
    """Connect to an operator's wallet, or stand in for one."""


@command.command("key")
@click.argument("file", type=_FILE, default=_KEY)
def key_command(file: Path) -> None:
    """Make the key that signs requests to the wallet.

    Writes FILE, which only you may read, and FILE.pub, which is for the operator.
    FILE is wallet.key unless you name another.

    \b
        cutcard wallet key
    """
    _write_key(file)


def _write_key(file: Path, *, err: bool = False) -> None:
    public = make_key(file)
    click.echo(printable(f"wrote {file}: keep it private, and name it as `key` under [wallet]"), err=err)
    click.echo(printable(f"wrote {public}: give it to the operator"), err=err)


def _usual_key() -> Path:
    """The half of the usual pair that is here, made now if neither is."""
    halves = [path for path in (public_half(_KEY), _KEY) if path.exists()]
    if not halves:
        _write_key(_KEY, err=True)
    return halves[0] if halves else _KEY


def _usual_secret() -> Path:
    if not _SECRET.exists():
        make_secret(_SECRET)
        click.echo(f"wrote {_SECRET}: keep it private, and name it as the wallet's `secret_file`", err=True)
    return _SECRET


def _wants_secret(protocol: str, key: Path | None, secret_file: Path | None) -> bool:
    secret = registry.lookup(protocol).key_setting == "secret_file"
    right, wrong = ("--secret-file", "--key") if secret else ("--key", "--secret-file")
    if key if secret else secret_file:
        raise click.UsageError(f"the protocol {protocol} signs with {right}, not {wrong}: check --protocol")
    return secret


@command.command("serve")
@_protocol
@click.option(
    "--key", type=_FILE, help="cutcard's key, public or private.  [default: wallet.key, made if missing]"
)
@_secret_file
@_data
@click.option("--listen", metavar="HOST:PORT", default="127.0.0.1:8090", help="Port 0 picks a free one.")
@click.option(
    "--opening-balance",
    type=click.IntRange(0, 10**12),
    metavar="N",
    default=OPENING_BALANCE,
    help="What a new account holds, in major units.",
)
@_header
@click.option(
    "--delay-ms", type=click.IntRange(0, 600_000), metavar="N", default=0, help="Handle requests late."
)
@_rate("--delay-rate", 1.0, "The share of requests that are delayed.")
@_rate("--error-rate", 0.0, "The share that get an error, half of them after the money has moved.")
@_rate("--lose-rate", 0.0, "The share that are handled but get no reply.")
@_rate("--twice-rate", 0.0, "The share that are handled twice.")
@click.option("--seed", default=0, help="Decides which requests meet a fault.")
def serve_command(
    protocol: str, key: Path | None, secret_file: Path | None, data: Path, **options: Any
) -> None:
    """Run the reference wallet, with play money, until SIGTERM or Ctrl-C.

    It opens an account for any user and currency. On hub88 a token starting with "invalid" is
    always refused, and one starting with "expired" is refused for bets and balances.

    \b
        cutcard wallet serve
        cutcard wallet serve --protocol betwin
        cutcard wallet serve --delay-ms 3000 --delay-rate 0.05 --lose-rate 0.05
    """
    faults = Faults(**{field.name: options.pop(field.name) for field in dataclasses.fields(Faults)})
    key = (
        (secret_file or _usual_secret())
        if _wants_secret(protocol, key, secret_file)
        else (key or _usual_key())
    )
    asyncio.run(_serve(ReferenceWallet(key, data, protocol=protocol, faults=faults, **options), protocol))


async def _serve(wallet: ReferenceWallet, protocol: str) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    async with wallet:
        click.echo(f"the reference wallet is at {wallet.url}")
        check = (
            f"cutcard wallet check {wallet.url}{f' --protocol {protocol}' * (protocol != registry.DEFAULT)}"
        )
        click.echo(f"set it as `url` under [wallet], or try: {check}", err=True)
        await stopped.wait()


@command.command("statement")
@_data
def statement_command(data: Path) -> None:
    """Print the reference wallet's statement in CSV. The wallet may be running.

    \b
        cutcard wallet statement > statement.csv
    """
    with closing(Ledger(data, write=False)) as ledger:
        write_statement(ledger.bookings(), sys.stdout, ledger.protocol)


@command.command("check")
@click.argument("url")
@_protocol
@click.option("--key", type=_FILE, help="cutcard's private key.  [default: wallet.key]")
@_secret_file
@click.option("--user", default=_TEST_ACCOUNT, help="A test user that nothing else is using.")
@click.option(
    "--token", default=_TEST_ACCOUNT, envvar="CUTCARD_WALLET_TOKEN", show_envvar=True, help="Its game token."
)
@click.option(
    "--expired-token",
    default="",
    show_default=False,
    help="An expired token of that user, for one more rule.",
)
@click.option("--currency", default="EUR", help="The user's currency.")
@click.option("--game", default="bj1", help="A table id that the wallet knows.")
@click.option(
    "--stake",
    type=click.IntRange(1, MAX_STAKE),
    metavar="N",
    default=100,
    help="The usual bet, in minor units.",
)
@minor_digits_option
@_header
@click.option(
    "--timeout-ms",
    type=click.IntRange(MIN_TIMEOUT_MS, MAX_TIMEOUT_MS),
    metavar="N",
    default=2000,
    help="How long an answer may take.",
)
@click.option("--ca", type=_FILE, help="The authority that signed the wallet's certificate, in PEM.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def check_command(
    protocol: str,
    key: Path | None,
    secret_file: Path | None,
    user: str,
    token: str,
    expired_token: str,
    currency: str,
    game: str,
    stake: int,
    as_json: bool,
    **wallet: Any,
) -> None:
    """Test the wallet at URL against each rule of the protocol.

    It makes real transactions, so use a test wallet. The account needs ten stakes, and ends with
    the balance that it began with. Exits 1 if a rule is broken. The defaults suit
    `cutcard wallet serve`; an operator's wallet needs --user and --token.

    \b
        cutcard wallet check http://127.0.0.1:8090
        cutcard wallet check https://test.example.com/cutcard --user ann --token TOKEN
    """
    key = (secret_file or _SECRET) if _wants_secret(protocol, key, secret_file) else (key or _key_for_check())
    settings = WalletSettings(protocol=protocol, key=key, **wallet)
    settings.check(insecure=True)
    tester = Tester(user, token, currency.upper(), game, expired_token)
    findings: list[Finding] = []

    def found(finding: Finding) -> None:
        findings.append(finding)
        if not as_json:
            verdict = "FAIL" if finding.verdict is Verdict.FAIL else finding.verdict
            click.echo(
                printable(f"{verdict}  {finding.rule}{': ' if finding.detail else ''}{finding.detail}")
            )

    drift = asyncio.run(check_wallet(settings, tester, stake, found))
    passed, failed, skipped = (sum(each.verdict is verdict for each in findings) for verdict in Verdict)
    ok = not failed and not drift
    if as_json:
        rules = [dataclasses.asdict(finding) for finding in findings]
        change = int(drift.scaleb(wire_digits(tester.currency, settings.minor_digits)))
        click.echo(json.dumps({"ok": ok, "balance_change": change, "rules": rules}, indent=2))
    else:
        off = f"could not be put back: it is off by {shown(drift)} {tester.currency}"
        balance = off if drift else "is as it was"
        click.echo(f"\n{passed} passed, {failed} failed, {skipped} skipped. The balance {balance}.")
    sys.exit(0 if ok else 1)


def _key_for_check() -> Path:
    """With no key, the check can still reach the wallet, and test one that ignores signatures."""
    if _KEY.exists():
        return _KEY
    click.echo(f"there is no {_KEY} here and no --key, so a throwaway key signs the requests", err=True)
    key = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory())) / _KEY
    make_key(key)
    return key
