"""Holds an install and a config against what their node last journaled."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from cutcard.audit.software.runs import Run, runs
from cutcard.config.service import Config
from cutcard.errors import CutcardError
from cutcard.journal.store import Store
from cutcard.journal.tlog.notes import Signer
from cutcard.software.disk import Difference, unlisted_changes
from cutcard.software.install import Install
from cutcard.software.manifest import Manifest, parts_in


@dataclass(frozen=True, slots=True)
class Comparison:
    journaled: Run
    # The digests as they are now.
    code: str
    config: str
    differences: list[Difference]


def compare(store: Store, install: Install, config: Config, signer: Signer) -> Comparison:
    node = config.node.name
    # Only one node can use a data directory, whatever it was called at the time.
    found = [
        next((run for run in runs(store, table) if not store.info.shared or run.software.node == node), None)
        for table in store.tables()
    ]
    own = [run for run in found if run]
    if not own:
        raise CutcardError(
            f"the journal does not say what software node {node} runs: it has yet to start a table"
            " with this version of cutcard and an engine later than 1"
        )
    # A table that has left the config has no new records, and its last may bear a wrong clock's time.
    latest = max(own, key=lambda run: (run.row.table in config.tables, run.row.time_ms, run.row.sequence))
    then, now = latest.software, Manifest(install, config, signer)
    if then.key != signer.verifier_key:
        raise CutcardError(f"node {node} last started with another signing key: restart it, and check again")
    differences = list(unlisted_changes(install))
    if then.code != now.code:
        differences += _between("code", parts_in(then), now.parts)
    if then.config != now.config:
        differences += _between("config", _settings(store, latest), now.settings)
    return Comparison(latest, now.code, now.config, sorted(set(differences)))


def _settings(store: Store, latest: Run) -> dict[str, bytes]:
    """Each table journals its own section. A section that none has journaled counts as added."""
    settings = dict(latest.software.settings)
    for table in store.tables():
        same = (run for run in runs(store, table) if run.software.config == latest.software.config)
        if run := next(same, None):
            settings |= run.software.settings
    return settings


def _between(
    of: Literal["code", "config"], then: Mapping[str, object], now: Mapping[str, object]
) -> Iterator[Difference]:
    """Their whole digests differ, so there is always something to name."""
    names = [name for name in then.keys() | now.keys() if then.get(name) != now.get(name)]
    for name in names:
        yield Difference(of, name, "added" if name not in then else "changed" if name in now else "removed")
    if not names:
        yield Difference(of, "a part that the journal does not list", "changed")
