import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutcard.errors import CutcardError
from cutcard.wallet.statements.amounts import Unit, read_amount
from cutcard.wallet.statements.reading import Layout, read_statement

A, B = "0b9c5d0e-5f0a-5c57-9b6e-3f1c2d4e5a6b", "7e57d004-2b97-5e7a-b45f-5387367791cd"
HEADER = "transaction_uuid,kind,currency,amount,supplier_user\n"
CLEAN = f"{HEADER}{A},bet,EUR,-1250000,zoë\n{B},win,EUR,2500000,zoë\n"


def read(tmp_path, content):
    path = tmp_path / "statement.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        (line.uuid, line.operation, line.currency, line.amount) for line in read_statement(path, Layout())
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n,,,\n")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        CLEAN.upper(),
        CLEAN.rstrip() + "\x1a",
        "sep=,\nStatement for March\n\n" + CLEAN,
        CLEAN.replace("transaction_uuid,kind", "Transaction ID,Type"),
        CLEAN.replace(B, "\ufeff" + HEADER + B.replace("-", "")),
        CLEAN.replace("zoë", '"two\nlines"'),
    ],
    ids=itertools.count(),
)
def test_a_statement_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [(A, "bet", "EUR", -1_250_000), (B, "win", "EUR", 2_500_000)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column transaction_uuid"),
        (CLEAN.replace("amount", "sum"), "no column amount:"),
        (CLEAN.replace("supplier_user", "Amount"), "two columns could be amount"),
        (CLEAN + "Total,,,1250000\n", "line 4: .*'Total' is not a UUID"),
        (CLEAN.replace("win", "bonus"), "line 3: the kind 'bonus'"),
        (CLEAN.replace("EUR", "€"), "line 2: the currency"),
        (CLEAN.replace("2500000", "25,00"), "line 3: .*this row has 6"),
        (CLEAN[: CLEAN.rindex(",EUR")], "line 3: .*this row has 2"),
        (CLEAN.replace("2500000", "25.00"), "line 3: .*--amounts major"),
        (CLEAN.replace("zoë", '"zoë', 1), "line 2: a quotation mark"),
        (CLEAN + "x" * 70_000, "line 4 is longer"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
    ],
    ids=itertools.count(),
)
def test_a_statement_that_cannot_be_trusted_is_refused_with_the_place(tmp_path, content, cause):
    with pytest.raises(CutcardError, match=rf"statement\.csv: .*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("text", "unit", "mark", "wire"),
    [
        ("12.50", "major", "", 1_250_000),
        ("12,5", "major", "", 1_250_000),
        ("1,234.50", "major", "", 123_450_000),
        ("1.234,50", "major", "", 123_450_000),
        ("1\u202f234,50", "major", "", 123_450_000),
        ("1'234", "major", "", 123_400_000),
        ("1,23,456.00", "major", "", 12_345_600_000),
        ("1,234,567", "major", "", 123_456_700_000),
        ("0.125", "major", "", 12_500),
        (".5000000", "major", "", 50_000),
        ("1.250", "major", ".", 125_000),
        ("1.250", "major", ",", 125_000_000),
        ("(3)", "major", "", -300_000),
        ("\u22123", "major", "", -300_000),
        ("3-", "minor", "", -3000),
        ("+500,000", "wallet", "", 500_000),
        ("500000.0", "wallet", "", 500_000),
    ],
)
def test_amounts(text, unit, mark, wire):
    assert read_amount(text, "EUR", Unit(unit), mark, {}) == wire


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.250", "ambiguous"),
        ("12,500", "ambiguous"),
        ("1.23457E+11", "may have been rounded"),
        ("0.000001", "5 decimal places"),
        ("9" * 20, "larger than"),
        ("9" * 5000, "longer than"),
        *((text, "not a number") for text in ("", "-", "1.2.3", "12,34.5", "NaN", "١٢", "--1", "1_000")),
    ],
    ids=lambda value: value[:12],
)
def test_an_amount_is_never_guessed(text, cause):
    with pytest.raises(CutcardError, match=cause):
        read_amount(text, "EUR", Unit.MAJOR, "", {})


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, 10**9), st.text("0123456789", max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_an_amount_is_read_rightly_or_refused(whole, fraction, marks):
    text = f"{whole:,}".replace(",", marks[0]) + (marks[1] + fraction if fraction else "")
    right = whole * 100_000 + int(fraction.ljust(5, "0"))
    assert read_amount(text, "EUR", Unit.MAJOR, marks[1], {}) == right
    try:
        assert read_amount(text, "EUR", Unit.MAJOR, "", {}) == right
    except CutcardError as error:
        assert "ambiguous" in str(error)
