"""The options shared by every command that calls a running service."""

import asyncio
import functools
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import click

from cutcard.client import Client, Tls
from cutcard.errors import CutcardError
from cutcard.text import read_text

T = TypeVar("T")

_MAX_TOKEN_BYTES = 4096
_FILE = click.Path(path_type=Path, dir_okay=False)
_OPTIONS = (
    click.option(
        "--server",
        metavar="HOST:PORT",
        multiple=True,
        default=["127.0.0.1:50051"],
        envvar="CUTCARD_SERVER",
        show_default=True,
        show_envvar=True,
        help="The service. Repeat it, or use commas, for several nodes.",
    ),
    click.option(
        "--token-file", type=_FILE, help="A file with the token. Default: the value of CUTCARD_TOKEN."
    ),
    click.option(
        "--tls", is_flag=True, help="Use TLS, trusting the public authorities. --ca and --cert imply it."
    ),
    click.option("--ca", type=_FILE, help="The authority that signed the service's certificate, in PEM."),
    click.option("--cert", type=_FILE, help="A client certificate, for mutual TLS."),
    click.option("--key", type=_FILE, help="The client certificate's private key."),
    click.option("--insecure", is_flag=True, help="Allow the token to go to another computer without TLS."),
)


@dataclass(frozen=True)
class Connection:
    addresses: tuple[str, ...]
    token: str | None = field(default=None, repr=False)
    tls: Tls | None = None
    insecure: bool = False

    def client(self, *, patience_s: float = 5.0, batched: bool = False) -> Client:
        return Client(
            self.addresses,
            self.token,
            self.tls,
            patience_s=patience_s,
            batched=batched,
            insecure=self.insecure,
        )


def ask(connection: Connection, call: Callable[[Client], Awaitable[T]], *, patience_s: float = 5.0) -> T:
    async def run() -> T:
        async with connection.client(patience_s=patience_s) as client:
            return await call(client)

    return asyncio.run(run())


def connection_options(command: Callable[..., T]) -> Callable[..., T]:
    """Adds the options to a click command, which gets them as one argument, `connection`."""

    @functools.wraps(command)
    def with_connection(
        *,
        server: tuple[str, ...],
        token_file: Path | None,
        tls: bool,
        ca: Path | None,
        cert: Path | None,
        key: Path | None,
        insecure: bool,
        **others: Any,
    ) -> T:
        addresses = tuple(
            address.strip() for listed in server for address in listed.split(",") if address.strip()
        )
        secured = Tls(ca, cert, key) if tls or ca or cert or key else None
        return command(connection=Connection(addresses, _token(token_file), secured, insecure), **others)

    for option in reversed(_OPTIONS):
        option(with_connection)
    return with_connection


def _token(path: Path | None) -> str | None:
    if path is None:
        return os.environ.get("CUTCARD_TOKEN", "").strip() or None
    words = read_text(path, _MAX_TOKEN_BYTES).split()
    if len(words) != 1:
        raise CutcardError(f"{path} must hold one token and nothing else")
    return words[0]
