"""What is staged for a freeze. Python runs this at its start if this folder is on PYTHONPATH."""

import os
import socket
import time

_real_ns = time.time_ns
time.time_ns = lambda: _real_ns() + int(os.environ.get("STAGED_CLOCK_NS", "0"))
# A store would otherwise name this computer as its node.
socket.gethostname = lambda: "pit1"

if os.environ.get("STAGED") == "mismatch":
    # A journal that really replays differently would not verify, so recovery is told that one did.
    import cutcard.table

    _replay = cutcard.table.replay
    cutcard.table.replay = lambda table, record: _replay(table, record) or "staged" * (record.table == "pit")

if os.environ.get("STAGED") == "closing":
    # A node runs for ten minutes before it closes a gaming day.
    from cutcard.runtime import bookkeeper

    bookkeeper.WAIT_AFTER_START_S, bookkeeper.LOOK_EVERY_S = 0, 0.5
