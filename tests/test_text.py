"""Files as people save them, through each reader of them."""

import pytest

from cutcard.errors import CutcardError
from cutcard.journal.tlog.checkpoint_file import read_checkpoints
from cutcard.text import decode, read_text
from cutcard.wallet.statements.reading import Layout, read_statement


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["\n", "title = '5 € Süd'\nseats = 7\n"])
def test_each_encoding_reads_alike(encoding, text):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "a file") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "read",
    [lambda path: read_text(path, 100), read_checkpoints, lambda path: read_statement(path, Layout())],
)
def test_utf_16_with_no_mark_is_named_as_the_cause(tmp_path, encoding, read):
    (path := tmp_path / "saved").write_text("some words\n", encoding)
    with pytest.raises(CutcardError, match=r"saved.* UTF-16 with no byte order mark: save it as UTF-8"):
        list(read(path))


def test_a_binary_file_is_refused():
    with pytest.raises(CutcardError, match="photo is not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\r", "photo")


def test_an_empty_file_is_empty_text_and_no_warning(caplog):
    assert (decode(b"", "a file"), caplog.records) == ("", [])
