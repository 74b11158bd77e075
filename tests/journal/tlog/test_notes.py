import base64
import hashlib

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from cutcard.journal.tlog.key_handovers import sign_handover, trusted_keys
from cutcard.journal.tlog.notes import (
    Checkpoint,
    NoteError,
    Origin,
    Signer,
    Verifier,
    sign_checkpoint,
    sign_note,
)

A, B, C, MALLORY = (Signer("studio", bytes([n]) * 32) for n in range(4))
ROOT = hashlib.sha256(b"root").digest()
NOTE = sign_checkpoint(A, Origin("s", "l", "t"), 12, ROOT)


def test_a_checkpoint_can_be_checked_from_the_published_formats_alone():
    name, key_id, key = A.verifier_key.split("+", 2)
    key = base64.b64decode(key)
    assert (key[0], key_id) == (1, hashlib.sha256(b"studio\n" + key).hexdigest()[:8])
    text = f"cutcard/s/l/t\n12\n{base64.b64encode(ROOT).decode()}\n"
    assert NOTE.startswith(f"{text}\n\u2014 {name} ")
    signature = base64.b64decode(NOTE.split()[-1])
    assert signature[:4].hex() == key_id
    Ed25519PublicKey.from_public_bytes(key[1:]).verify(signature[4:], text.encode())
    assert Checkpoint.parse(NOTE) == Checkpoint("cutcard/s/l/t", 12, ROOT, NOTE)
    assert Origin.parse("cutcard/s/l/t") == Origin("s", "l", "t")


def test_no_edit_of_one_character_keeps_a_note_signed():
    assert A.verifier.signed(NOTE)
    assert not B.verifier.signed(NOTE)
    for n, char in enumerate(NOTE):
        for other in ("", chr(ord(char) + 1), char * 2, "\udc80"):
            assert not A.verifier.signed(NOTE[:n] + other + NOTE[n + 1 :])


def test_a_witness_may_add_its_signature():
    note = NOTE + B.signature_line(NOTE.partition("\n\n")[0] + "\n")
    assert A.verifier.signed(note) and B.verifier.signed(note)
    assert Checkpoint.parse(note).size == 12


@pytest.mark.parametrize("size", ["012", "-1", "+1", "1_0", "١٢", "9" * 5000, ""])
def test_a_size_is_a_plain_decimal_number(size):
    with pytest.raises(NoteError, match="three lines"):
        Checkpoint.parse(sign_note(f"o\n{size}\n{base64.b64encode(ROOT).decode()}\n", A))


def test_keys_read_back_and_mistakes_are_named():
    assert Verifier.parse(f" {A.verifier_key}\r\n") == Signer.parse(A.private_key()).verifier == A.verifier
    for text, words in [
        ("x" + A.verifier_key, "mistyped"),
        (A.private_key(), "private key"),
        ("abc", "not a key"),
    ]:
        with pytest.raises(NoteError, match=words):
            Verifier.parse(text)


def test_any_one_key_leads_to_the_whole_chain():
    notes = [sign_handover(B, C), "junk", NOTE, sign_handover(A, B)]
    for held in (A, B, C):
        assert trusted_keys([held.verifier], notes) == {A.verifier, B.verifier, C.verifier}


def test_a_key_cannot_vouch_for_itself():
    as_heir = sign_handover(A.verifier, MALLORY)
    as_ancestor = sign_note(f"cutcard key handover v1\n{MALLORY.verifier}\n{A.verifier}\n", MALLORY)
    assert trusted_keys([A.verifier], [as_heir, as_ancestor]) == {A.verifier}
