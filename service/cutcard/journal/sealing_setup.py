"""Makes and rotates the sealing key's file, and matches it to a store."""

import os
from contextlib import closing, suppress
from pathlib import Path

import structlog

from cutcard.errors import CutcardError
from cutcard.journal.files import write_private
from cutcard.journal.location import describe, is_postgres
from cutcard.journal.opening import open_store
from cutcard.journal.sealing.opener import key_of
from cutcard.journal.sealing_key import MAX_KEYS, encode, fingerprint_of, new_key, read_keys
from cutcard.journal.store import NoJournal, Store, WrongSealingKey
from cutcard.text import some_of

_IF_LOST = "If it is gone for good, run `cutcard key rotate --lost --sealing-key FILE`"


def create(path: Path) -> str | None:
    """Writes a first key and gives its fingerprint, unless the file is there."""
    key = new_key()
    return fingerprint_of(key) if write_private(path, encode([key])) else None


def rotate(path: Path) -> str:
    """Puts a new key before the old ones. Only this file changes, and it does so whole or not at all."""
    keys = [new_key(), *read_keys(path)]
    if len(keys) > MAX_KEYS:
        raise CutcardError(f"{path} has the limit of {MAX_KEYS:,} keys: remove the last lines")
    write_private(path, encode(keys), replace=True)
    return fingerprint_of(keys[0])


def replace_lost(location: str, path: Path) -> str:
    """Makes a stopped store take a new key in the place of one that is gone."""
    require_outside(location, path)
    if os.path.lexists(path):
        raise CutcardError(f"{path} exists: leave out --lost, or move the file away if it is of no use")
    # To open it for writing would make a journal where there is none.
    open_store(location).close()
    with closing(open_store(location, write=True)) as store:
        if sealed := _sealed_tables(store):
            raise CutcardError(
                f"{describe(location)} has {sealed} that only the lost key opens."
                " To give them up, first run `cutcard audit salvage --sealing-key-lost`"
            )
        # The store is told first. After a kill between the two there is still no file, so this can run again.
        key = new_key()
        store.add_sealing_fingerprint(len(store.sealing_fingerprints()), fingerprint_of(key))
    if not write_private(path, encode([key])):
        raise CutcardError(f"{path} was made by another process just now")
    return fingerprint_of(key)


def require_outside(location: str, path: Path) -> None:
    if not is_postgres(location) and path.resolve().is_relative_to(Path(location).resolve()):
        raise CutcardError(
            f"the sealing key {path} is in the data directory, where whoever reads the journal could read it:"
            " keep it elsewhere"
        )


def open_to_serve(location: str, path: Path | None, *, simulated: bool) -> Store:
    """Opens the store for writing, once the key is known to be its own. A store's first key is made."""
    if path and not os.path.lexists(path):
        _create_first(location, path)
    store = open_store(location, write=True, simulated=simulated, sealing_key=path)
    try:
        _match(store, describe(location))
    except BaseException:
        store.close()
        raise
    return store


def _create_first(location: str, path: Path) -> None:
    known = []
    with suppress(NoJournal), closing(open_store(location)) as store:
        known = store.sealing_fingerprints()
    if not known:
        create(path)
    # Another node that is starting writes the file before it tells the store.
    elif not os.path.lexists(path):
        raise WrongSealingKey(
            f"the sealing key of {describe(location)} is not at {path}: put a copy there. {_IF_LOST}"
        )


def _match(store: Store, name: str) -> None:
    keys = store.sealing
    if keys is None:
        if sealed := _sealed_tables(store):
            raise WrongSealingKey(f"{name} has {sealed}: name their key with `sealing_key`. {_IF_LOST}")
        if not store.info.simulated:
            structlog.get_logger().warning(
                "whoever can read the journal or a backup can read a live hole card: set `sealing_key`"
            )
        return
    # With nothing sealed any key would do for now, but two nodes with different keys could not share a table.
    while (known := store.sealing_fingerprints())[-1:] != [keys.fingerprint]:
        if known and not keys.has(known[-1]):
            raise WrongSealingKey(
                f"{keys.path} is the wrong sealing key: {name} was last served with key {known[-1][:16]!r},"
                f" and the file's is {keys.fingerprint!r}. Copy the right file here. {_IF_LOST}"
            )
        store.add_sealing_fingerprint(len(known), keys.fingerprint)
        if store.sealing_fingerprints() == known:
            raise WrongSealingKey(f"the list of sealing keys in {name} is damaged. Restore a backup")
    for span in store.unpublished_spans():
        key_of(span, keys)
    keys.warn_if_exposed()


def _sealed_tables(store: Store) -> str:
    tables = sorted({span.table for span in store.unpublished_spans()})
    return f"sealed records of {some_of(tables, 5)}" if tables else ""
