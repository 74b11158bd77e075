"""A record as `WatchGame` sends it: the public part, made once for all, and each gateway's players' part."""

from collections import defaultdict
from dataclasses import dataclass, replace

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller
from cutcard.api.access.views import EVERYONE, Viewer, players_in
from cutcard.runtime.runner.committed import Committed, is_private

_ByPlayer = dict[str, list[pb.Event]]


@dataclass(frozen=True, slots=True)
class _Sorted:
    public: bytes
    # By the prefix of each gateway's players, so that no gateway pays for another's.
    gateways: dict[str, _ByPlayer]


class GameView:
    def __init__(self, caller: Caller) -> None:
        self._prefix = caller.prefix

    def update(self, committed: Committed) -> pb.GameUpdate | None:
        """None if the record has nothing for this gateway."""
        if (found := committed.views.get(_Sorted)) is None:
            found = committed.views[_Sorted] = _sort(committed)
        update = pb.GameUpdate(
            table=committed.table, sequence=committed.sequence, time_ms=committed.time_ms, public=found.public
        )
        # A caller with no token has no prefix, and every player is its own.
        for players in [found.gateways.get(self._prefix, {})] if self._prefix else found.gateways.values():
            for player, events in players.items():
                own = player.removeprefix(self._prefix)
                viewer = Viewer(prefixes=(self._prefix,), player=own)
                for event in update.players.add(player=own, events=events).events:
                    viewer.cut(event)
        return update if update.public or update.players else None

    def state(self, full: pb.TableState) -> pb.TableState:
        return EVERYONE.state(full)


def _sort(committed: Committed) -> _Sorted:
    public = []
    gateways: dict[str, _ByPlayer] = defaultdict(lambda: defaultdict(list))
    for event in committed.events:
        if is_private(event):
            players = {getattr(event, event.WhichOneof("kind") or "").player}
        elif EVERYONE.is_told(event, committed.caller):
            public.append(event)
            players = players_in(event)
        else:
            continue
        for player in sorted(players):
            gateways[player[: player.find(":") + 1]][player].append(event)
    if not (public or committed.checkpoint):
        return _Sorted(b"", gateways)
    update = EVERYONE.update(replace(committed, events=public, views={}))
    return _Sorted(update.SerializeToString(), gateways)
