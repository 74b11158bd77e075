"""Settings of the whole process, for one that serves, or plays against, thousands of tables."""

import gc
import resource
import sys
from contextlib import suppress
from functools import cache

_OPEN_FILES = 65_536
_EBB_AND_FLOW = 50_000
_MIDDLE_COLLECTIONS_TO_A_FULL = 60
_OBJECTS_FOR_A_PLAYER = 25


@cache
def tune_process() -> None:
    """Only the first call does anything."""
    # Each agent has a connection, and the usual limit is 1,024 files.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    # The commit thread and gRPC's wait this long for a busy event loop. The default is 5 ms.
    sys.setswitchinterval(0.001)
    # Steady play makes no cycles, and even a young collection stops a thousand tables for 40 ms. So the
    # collector skips the modules, and waits for more growth than the ebb and flow of waiting tasks.
    gc.freeze()
    # A middle collection stops them for as long as all the young ones since the last, so it follows each.
    gc.set_threshold(_EBB_AND_FLOW, 0, _MIDDLE_COLLECTIONS_TO_A_FULL)


def make_room_for(players: int) -> None:
    """A crowd's objects come and go with each round, and collecting among them only stops every table."""
    young, *older = gc.get_threshold()
    if _EBB_AND_FLOW <= young < _OBJECTS_FOR_A_PLAYER * players:
        gc.set_threshold(_OBJECTS_FOR_A_PLAYER * players, *older)
