"""Card tables as people save them."""

import pytest

from cutcard_drivers import DriverError, card_table

CLEAN = "code,card\n04A1,As\n0077,Td\n"


def load(tmp_path, content):
    path = tmp_path / "deck.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return card_table.load(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-32"),
        ("# Tisch Süd\n" + CLEAN).encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n"),
        'sep=;\n"04a1" ; A♠\n;\n0077;10D',
        "Deck 7, blue backs\n\nName,Card,UID\nace,AS,04A1\nten,td,0077\n",
        "# spare tags\n04A1,As\n0077,Td\n0077,Td\n",
    ],
)
def test_forms_of_one_table(tmp_path, content):
    assert load(tmp_path, content) == {"04A1": "As", "0077": "Td"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no cards"),
        (CLEAN.encode("utf-16-be"), "UTF-16 with no byte order mark"),
        ("1010,1s\n1020,2s", "line 1: '1s' is not a card"),
        (CLEAN + "04a1,Ks", "line 4: the code 04A1 is already As"),
        (CLEAN + "55", "line 4: expected a code and a card"),
        (CLEAN + "NR,Ks", "failed read"),
        (CLEAN + "4.5E+13,Ks", "spreadsheet"),
        (CLEAN + ",Ks", "line 4: a code is 1 to 64"),
        pytest.param(b"1" * (card_table.MAX_FILE_BYTES + 1), "larger than the limit", id="huge"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(DriverError, match=message):
        load(tmp_path, content)
