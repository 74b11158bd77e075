"""A wallet's statement in CSV, read a row at a time however it was saved."""

import csv
import io
import itertools
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TextIO

from cutcard.errors import CutcardError
from cutcard.text import marked_encoding
from cutcard.wallet.protocols import Operation, registry
from cutcard.wallet.protocols.units import shown
from cutcard.wallet.reference.ledger import Booking
from cutcard.wallet.statements.amounts import Unit, read_amount

MAX_LINE_CHARS = 65_536
# A quoted cell may hold line breaks, so one row can span lines.
MAX_ROW_CHARS = 262_144
# More than a spreadsheet has rows.
MAX_EMPTY_ROWS = 1_100_000
MAX_LINES_ABOVE_HEADER = 50
SEPARATORS = ",;\t|"
REQUIRED = ("transaction_uuid", "kind", "currency", "amount")

_HUB88_HEADER = (*REQUIRED, "supplier_user", "reference_transaction_uuid", "game_code", "round", "time")
_BETWIN_HEADER = (
    "id_provider",
    "type",
    "currency",
    "amount",
    "account_id",
    "original_id_provider",
    "game_id",
    "round_id",
    "time",
)
_OTHER_NAMES = {
    "type": "kind",
    "transactiontype": "kind",
    "transactionid": "transaction_uuid",
    "user": "supplier_user",
    "idprovider": "transaction_uuid",
    "accountid": "supplier_user",
}
_NAMES = {name.replace("_", ""): name for name in (*REQUIRED, "supplier_user")}
_UUID_START = re.compile(r"[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-")
_KINDS = {"bet": Operation.BET, "win": Operation.WIN, "rollback": Operation.ROLLBACK}


@dataclass(frozen=True, slots=True)
class Layout:
    """What a statement cannot say about itself."""

    # None for that of the protocol whose names the columns have.
    unit: Unit | None = None
    # "." or ","; "" if nobody has said.
    decimal_mark: str = ""
    minor_digits: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    uuid: str
    operation: Operation
    currency: str
    # In the wallet's unit, signed as written.
    amount: int
    # "" if the statement has no such column.
    user: str


def write_statement(bookings: Iterable[Booking], out: TextIO, protocol: str = registry.DEFAULT) -> None:
    """In hub88's names and unit, or for any other protocol in betwin's names and major units."""
    places, in_wire_units = registry.lookup(protocol).decimal_places, protocol == "hub88"
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula inside it.
    rows = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    rows.writerow(_HUB88_HEADER if in_wire_units else _BETWIN_HEADER)
    for booking in bookings:
        it = booking.transaction
        time = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=booking.time_ms)
        first = map(_inert, (it.uuid, it.operation, it.currency))
        rest = map(_inert, (it.user, it.reference, it.game, it.round))
        moved = booking.moved if in_wire_units else _Plain(Decimal(booking.moved).scaleb(-places))
        rows.writerow([*first, moved, *rest, time.isoformat(timespec="milliseconds")])


class _Plain(Decimal):
    """A number that is written with no exponent."""

    def __str__(self) -> str:
        return shown(self)


def _inert(text: str) -> str:
    """Text that neither a spreadsheet nor a terminal will act on."""
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def read_statement(path: Path, layout: Layout) -> Iterator[Line]:
    try:
        with path.open("rb") as file:
            # The columns that are compared are ASCII, so a wrong guess among 8-bit encodings does no harm.
            encoding = marked_encoding(file.peek(4), "it") or "utf-8"
            yield from _read(_lines(io.TextIOWrapper(file, encoding, "backslashreplace")), layout)
    except OSError as error:
        raise CutcardError(f"cannot read {path}: {error.strerror}") from None
    except CutcardError as error:
        raise CutcardError(f"{path}: {error}") from None


def _lines(file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARS + 1), ""), 1):
        if "\0" in line:
            raise CutcardError("it is not a text file: save it as CSV")
        if len(line) > MAX_LINE_CHARS:
            raise CutcardError(f"line {number} is longer than the limit of {MAX_LINE_CHARS:,} characters")
        yield line.lstrip("\ufeff").rstrip("\x1a")


def _read(lines: Iterator[str], layout: Layout) -> Iterator[Line]:
    above, separator, header = _find_header(lines)
    columns = _columns(header)
    betwin = _key(header[columns["transaction_uuid"]]) == "idprovider"
    unit = layout.unit or (Unit.MAJOR if betwin else Unit.WALLET)
    row_chars = empty_rows = 0

    def within_a_row() -> Iterator[str]:
        nonlocal row_chars
        for line in lines:
            row_chars += len(line)
            if row_chars > MAX_ROW_CHARS:
                raise CutcardError(
                    f"the row is longer than the limit of {MAX_ROW_CHARS:,} characters: check its quotes"
                )
            yield line

    rows = csv.reader(within_a_row(), delimiter=separator, skipinitialspace=True)
    while True:
        number, row_chars = above + rows.line_num + 1, 0
        try:
            row = next(rows, None)
            if row is None:
                return
            cells = [cell.strip() for cell in row]
            # Statements that were joined end to end repeat their header.
            if not any(cells) or cells == header:
                if (empty_rows := empty_rows + 1) > MAX_EMPTY_ROWS:
                    raise CutcardError(f"more than the limit of {MAX_EMPTY_ROWS:,} rows together are empty")
                continue
            empty_rows = 0
            # An unclosed quote would swallow the rows after it in silence.
            if any(_UUID_START.search(cell.partition("\n")[2]) for cell in cells if "\n" in cell):
                raise CutcardError("a quotation mark is not closed")
            if any(cells[len(header) :]) or len(cells) <= max(columns[name] for name in REQUIRED):
                raise CutcardError(f"the header has {len(header)} cells, and this row has {len(cells)}")
            yield _line(
                number, {name: cells[at] for name, at in columns.items() if at < len(cells)}, unit, layout
            )
        except (csv.Error, CutcardError) as error:
            raise CutcardError(f"line {number}: {error}") from None


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    missing = list(REQUIRED)
    for number, line in enumerate(itertools.islice(lines, MAX_LINES_ABOVE_HEADER + 1), 1):
        for separator in SEPARATORS:
            cells = [
                cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            ]
            columns = _columns(cells)
            missing = min(missing, [name for name in REQUIRED if name not in columns], key=len)
            if not missing:
                return number, separator, cells
    raise CutcardError(f"it has no column {', '.join(missing)}: its header must name {', '.join(REQUIRED)}")


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _columns(header: list[str]) -> dict[str, int]:
    """Where each known column is. A column's own name beats another name for it."""
    keys = [_key(cell) for cell in header]
    columns: dict[str, int] = {}
    for names in (_NAMES, _OTHER_NAMES):
        found = [
            (names[key], at) for at, key in enumerate(keys) if key in names and names[key] not in columns
        ]
        for name, at in found:
            if columns.setdefault(name, at) != at:
                raise CutcardError(f"two columns could be {name}: rename one")
    return columns


def _line(number: int, cells: Mapping[str, str], unit: Unit, layout: Layout) -> Line:
    try:
        identity = str(uuid.UUID(cells["transaction_uuid"]))
    except ValueError:
        raise CutcardError(
            f"the transaction_uuid {cells['transaction_uuid'][:50]!r} is not a UUID: "
            "take out totals, notes and other suppliers' rows"
        ) from None
    operation = _KINDS.get(cells["kind"].lower())
    if operation is None:
        raise CutcardError(f"the kind {cells['kind'][:50]!r} is not bet, win or rollback")
    currency = cells["currency"].upper()
    if not re.fullmatch(r"[A-Z0-9_]{1,20}", currency):
        raise CutcardError(f"the currency {cells['currency'][:50]!r} is not a code such as EUR")
    amount = read_amount(cells["amount"], currency, unit, layout.decimal_mark, layout.minor_digits)
    return Line(number, identity, operation, currency, amount, cells.get("supplier_user", ""))
