"""Checks pieces on every core, and hands what is found to each one's segment, in order."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache

from cutcard.audit.verify.piece import Finding, Piece, findings
from cutcard.audit.verify.segment_check import SegmentCheck
from cutcard.audit.wrong import Wrong
from cutcard.processes import cores, process_pool

# Below this, starting processes costs more than it saves.
RECORDS_FOR_WORKERS = 15_000
_AHEAD_PER_CORE = 3


def worth_workers(records: int) -> bool:
    return records >= RECORDS_FOR_WORKERS and cores() > 1


def checked(
    segments: Iterable[tuple[SegmentCheck, Iterable[Piece]]], advance: Callable[[SegmentCheck], None]
) -> Iterator[SegmentCheck]:
    """Each once it is finished. `advance` is called after each piece."""
    # A segment's pieces are followed by None.
    waiting: deque[tuple[SegmentCheck, tuple[Piece, Future[list[Finding]]] | None]] = deque()

    def join(leaving: int) -> Iterator[SegmentCheck]:
        while len(waiting) > leaving:
            check, sent = waiting.popleft()
            if sent is None:
                check.finish()
                yield check
            elif not check.verdict.fault:
                check.take(sent[0], sent[1].result())
                advance(check)

    with ExitStack() as stack:
        pool = cache(lambda: stack.enter_context(process_pool(cores(), gc.freeze)))
        try:
            for check, pieces in segments:
                for piece in pieces:
                    if piece.apart:
                        waiting.append((check, (piece, pool().submit(_work, piece))))
                        yield from join(_AHEAD_PER_CORE * cores())
                    else:
                        yield from join(0)
                        check.take(piece)
                        advance(check)
                    if check.verdict.fault:
                        break
                waiting.append((check, None))
        except Wrong:
            # A bundle is damaged between two tables. Those before the damage still get their verdicts.
            yield from join(0)
            raise
        yield from join(0)


def _work(piece: Piece) -> list[Finding]:
    return list(findings(piece))
