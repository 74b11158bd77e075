"""Opens what `rounds`, `show` and `report` read: a store, or a bundle."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from cutcard.audit.bundle_store import open_bundle
from cutcard.cli.terminal.output import progress, say
from cutcard.journal.opening import open_store
from cutcard.journal.sqlite.directory import JOURNAL_FILE
from cutcard.journal.store import Store


def bundle_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE, as `verify` has it, and passes it on as `data`."""

    @click.argument("file", required=False, type=click.Path(exists=True))
    @functools.wraps(command)
    def with_bundle(file: str | None, data: str, **rest: Any) -> None:
        source = click.get_current_context().get_parameter_source("data")
        if file is not None and source is ParameterSource.COMMANDLINE:
            raise click.UsageError("give a bundle FILE or --data, not both")
        command(data=file or data, **rest)

    return with_bundle


@contextmanager
def open_source(data: str, sealing_key: Path | None) -> Iterator[Store]:
    if not os.path.isfile(data) or os.path.basename(data) == JOURNAL_FILE:
        with closing(open_store(data, sealing_key=sealing_key)) as store:
            yield store
        return
    with ExitStack() as opened:
        with progress("Checking the bundle") as advance:
            bundle = opened.enter_context(open_bundle(Path(data), advance))
        if only := bundle.selection.describe():
            say(f"note: the bundle has only {only}. Rulings made after its end are not in it.", err=True)
        yield bundle
