"""Writes a command's results as they come: a table, CSV or JSON, and progress on a terminal."""

import csv
import json
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.cells import cell_len
from rich.console import Console
from rich.progress import Progress

from cutcard.text import printable

# Columns are sized by this many rows, so that a table of any length is written in constant memory.
_ROWS_MEASURED = 500
_ITEMS_PER_PROGRESS = 200
_Item = TypeVar("_Item")
# The progress bars that may be on the screen.
_bars: list[Progress] = []


def say(text: str = "", *, err: bool = False) -> None:
    _hide_progress()
    click.echo(printable(text), err=err)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def write_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    """A heading that starts with `>` is set to the right. Returns how many rows; silent if none."""
    cells = ([printable("" if cell is None else str(cell)) for cell in row] for row in rows)
    first = list(islice(cells, _ROWS_MEASURED))
    if not first:
        return 0
    titles = [heading.removeprefix(">") for heading in headings]
    widths = [max(map(cell_len, column)) for column in zip(titles, *first, strict=True)]
    lines = 0
    for row in chain([titles], first, cells):
        padded = []
        for heading, width, cell in zip(headings, widths, row, strict=True):
            padding = " " * (width - cell_len(cell))
            padded.append(padding + cell if heading.startswith(">") else cell + padding)
        say("  ".join(padded).rstrip())
        lines += 1
    return lines - 1


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    # All text is quoted, so that a spreadsheet that splits at semicolons cannot find a formula inside it.
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_csv_cell(row[column]) for column in columns] for row in rows)


def _csv_cell(value: object) -> object:
    if isinstance(value, Mapping):
        value = " ".join(f"{key}={count}" for key, count in value.items())
    elif isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def write_json(document: Mapping[str, object] | Iterable[tuple[str, object]]) -> None:
    """Writes one object. A value that is an iterator becomes an array, and is never held whole."""
    write = sys.stdout.write
    write("{")
    for place, (name, value) in enumerate(document.items() if isinstance(document, Mapping) else document):
        write(f"{',' if place else ''}\n  {json.dumps(name)}: ")
        if isinstance(value, Iterator):
            write("[")
            for index, item in enumerate(value):
                write(f"{',' if index else ''}\n    {json.dumps(item)}")
            write("\n  ]")
        else:
            write(json.dumps(value))
    write("\n}\n")


def plain(message: Message) -> dict[str, Any]:
    """The message in protobuf's JSON form, with its own field names, and 64-bit integers as numbers."""
    fields: dict[str, Any] = MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
    _restore_integers(message, fields)
    return fields


def _restore_integers(message: Message, fields: dict[str, Any]) -> None:
    for field in message.DESCRIPTOR.fields:
        if field.name not in fields:
            continue
        value = getattr(message, field.name)
        if field.cpp_type in (field.CPPTYPE_INT64, field.CPPTYPE_UINT64):
            fields[field.name] = value if isinstance(value, int) else list(value)
        elif isinstance(value, Message):
            _restore_integers(value, fields[field.name])
        elif field.message_type and isinstance(fields[field.name], list):
            for item, item_fields in zip(value, fields[field.name], strict=True):
                _restore_integers(item, item_fields)


@contextmanager
def progress(title: str, *, streaming: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total); 0 for an unknown total. The bar shows from the first call.

    `streaming`: CSV or JSON is written meanwhile, which cannot share a terminal with it.
    """
    hidden = not sys.stderr.isatty() or (streaming and sys.stdout.isatty())
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(title, total=None)

    def advance(done: int, total: int) -> None:
        if not hidden:
            bar.update(task, completed=done, total=total or None)
            bar.start()

    _bars.append(bar)
    try:
        yield advance
    finally:
        _hide_progress()
        _bars.remove(bar)


def counted(items: Iterable[_Item], advance: Callable[[int, int], None]) -> Iterator[_Item]:
    for done, item in enumerate(items, 1):
        if not done % _ITEMS_PER_PROGRESS:
            advance(done, 0)
        yield item


def _hide_progress() -> None:
    for bar in _bars:
        if bar.live.is_started:
            bar.stop()
