"""Gets copied blocks to whoever may write the store.

A data directory has one writer. While that is a running service, a command leaves it a file to act on.
"""

import json
import secrets
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard.journal.files import write_private
from cutcard.journal.opening import open_store
from cutcard.journal.store import Block, InUse, Store, StoreError

_ASKED, _REFUSED = ".asked", ".refused"
_PREFIX = "archiving-"
_HASHES = ("leaf", "peak", "digest")
_LOOK_EVERY_S = 0.1
# For the service to notice the file, and then for each block that it must read.
PATIENCE_S = 20.0
_PATIENCE_FOR_A_BLOCK_S = 2.0


def hand_over(location: str, place: str, blocks: Sequence[Block]) -> None:
    """Has the store remember the place, if one is given, and delete the blocks' rows."""
    asked = Path(location, f"{_PREFIX}{secrets.token_hex(8)}{_ASKED}")
    try:
        if _record_alone(location, place, blocks):
            return
        listed = [asdict(block) | {name: getattr(block, name).hex() for name in _HASHES} for block in blocks]
        write_private(asked, json.dumps({"place": place, "blocks": listed}).encode())
        deadline_s = time.monotonic() + PATIENCE_S + _PATIENCE_FOR_A_BLOCK_S * len(blocks)
        while asked.exists():
            time.sleep(_LOOK_EVERY_S)
            # The service may have stopped meanwhile.
            if _record_alone(location, place, blocks):
                return
            if time.monotonic() > deadline_s:
                raise StoreError(
                    f"the process that holds {location} does not take archived blocks:"
                    " upgrade the service, or stop it, and run this again"
                )
        refused = asked.with_suffix(_REFUSED)
        if refused.exists():
            why = refused.read_text()
            refused.unlink()
            raise StoreError(f"the service kept the records: {why}")
    finally:
        with suppress(OSError):
            asked.unlink()


def waiting(directory: Path) -> list[Path]:
    return sorted(directory.glob(f"{_PREFIX}*{_ASKED}"))


def take(store: Store, asked: Path) -> None:
    """The service's side. It reads each block for itself, since it is the one that must recall them."""
    try:
        place, blocks = _read(asked)
        for block in blocks:
            store.archive.fetch(block, place)
        _record(store, place, blocks)
        store.shrink(alone=False)
    except CutcardError as error:
        write_private(asked.with_suffix(_REFUSED), str(error).encode(errors="replace"))
        raise
    finally:
        asked.unlink(missing_ok=True)


def _read(asked: Path) -> tuple[str, list[Block]]:
    try:
        fields = json.loads(asked.read_bytes())
        listed = (each | {name: bytes.fromhex(each[name]) for name in _HASHES} for each in fields["blocks"])
        return fields["place"], [Block(**each) for each in listed]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise StoreError(f"cannot read {asked}: {error}") from None


def _record_alone(location: str, place: str, blocks: Sequence[Block]) -> bool:
    try:
        store = open_store(location, write=True)
    except InUse:
        return False
    with closing(store):
        _record(store, place, blocks)
    return True


def _record(store: Store, place: str, blocks: Sequence[Block]) -> None:
    for block in blocks:
        # A restore may have come between, and put other records under these numbers.
        if store.hashes(block.table, [block.last]) != {block.last: (block.leaf, block.peak)}:
            raise StoreError(f"record {block.last} of table {block.table!r} is not the one that was archived")
    if place:
        store.move_to_archive(place, blocks)
