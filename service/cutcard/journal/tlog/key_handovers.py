"""Key rotation as an auditor sees it: signed notes in which one key vouches for another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from cutcard.journal.tlog.notes import NoteError, Signer, Verifier, sign_note, split_note

_TITLE = "cutcard key handover v1"


@dataclass(frozen=True, slots=True)
class Handover:
    old: Verifier
    new: Verifier
    note: str

    @classmethod
    def parse(cls, note: str) -> Self:
        match split_note(note)[0].split("\n"):
            case [title, old, new, ""] if title == _TITLE:
                return cls(Verifier.parse(old), Verifier.parse(new), note)
        raise NoteError(f"a handover has three lines: '{_TITLE}', the old key and the new key")


def sign_handover(old: Signer | Verifier, new: Signer) -> str:
    """Both keys sign, unless the old private key is lost."""
    if isinstance(old, Verifier):
        return sign_note(f"{_TITLE}\n{old}\n{new.verifier}\n", new)
    return sign_note(f"{_TITLE}\n{old.verifier}\n{new.verifier}\n", old, new)


def trusted_keys(given: Iterable[Verifier], notes: Iterable[str]) -> set[Verifier]:
    """The given keys, and all that they vouch for, earlier or later. A bad note vouches for nothing."""
    vouches: dict[Verifier, list[Verifier]] = {}
    for note in notes:
        try:
            handover = Handover.parse(note)
        except NoteError:
            continue
        for one, other in ((handover.old, handover.new), (handover.new, handover.old)):
            if one.signed(note):
                vouches.setdefault(one, []).append(other)
    trusted: set[Verifier] = set()
    reached = list(given)
    while reached:
        key = reached.pop()
        trusted.add(key)
        reached += vouches.pop(key, [])
    return trusted
