"""Remembers each rule set's strategy and house edge, in memory and in the user's cache directory."""

import contextlib
import hashlib
import json
import os
import tempfile
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from cutcard import __version__
from cutcard.blackjack.maths import Analysis, Strategy, solve
from cutcard.blackjack.rules.options import Rules

__all__ = ["Analysis", "analyse"]

# Raise this whenever the file's layout or any answer of `solve` changes.
_FORMAT = 2
_MAX_FILE_BYTES = 256 * 1024


def analyse(rules: Rules) -> Analysis:
    """Takes a few seconds of CPU the first time that a rule set is seen: keep it off an event loop."""
    # These options change no odds, so rule sets that differ only in them share an answer.
    alone = replace(rules, bet_behind=False, seating="seats")
    return _recall(
        replace(alone, split_deal="both_first", insurance=True, even_money=False, stray_card="burn")
    )


@lru_cache(maxsize=256)
def _recall(rules: Rules) -> Analysis:
    key = json.dumps([_FORMAT, __version__, asdict(rules)]).encode()
    try:
        path = _directory() / f"analysis-{_FORMAT}-{hashlib.sha256(key).hexdigest()[:32]}"
    except RuntimeError:  # An account with no home directory.
        return solve(rules)
    with contextlib.suppress(OSError, ValueError):
        return _read(path, key)
    analysis = solve(rules)
    with contextlib.suppress(OSError):
        _write(path, key, analysis)
    return analysis


def _directory() -> Path:
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (chosen if chosen.is_absolute() else Path.home() / ".cache") / "cutcard"


def _checksum(key: bytes, body: bytes) -> bytes:
    return hashlib.sha256(key + body).hexdigest().encode()


def _read(path: Path, key: bytes) -> Analysis:
    with path.open("rb") as file:
        checksum, _, body = file.read(_MAX_FILE_BYTES).partition(b"\n")
    if checksum != _checksum(key, body):
        raise ValueError(f"{path} is damaged")
    stored = json.loads(body)
    return Analysis(stored["house_edge_percent"], _strategy(stored["strategy"]))


def _strategy(stored: dict[str, Any]) -> Strategy:
    hard, soft, pairs = (
        {int(number): tuple(map(tuple, row)) for number, row in stored[name].items()}
        for name in ("hard", "soft", "pairs")
    )
    longer = {int(cards): _strategy(chart) for cards, chart in stored["longer"].items()}
    return Strategy(hard, soft, pairs, longer, stored["free"] and _strategy(stored["free"]))


def _write(path: Path, key: bytes, analysis: Analysis) -> None:
    body = json.dumps(asdict(analysis)).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(_checksum(key, body) + b"\n" + body)
        draft.replace(path)
