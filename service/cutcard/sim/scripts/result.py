"""How a script came out, and whether that is what its line expects."""

import json
from dataclasses import dataclass
from typing import Literal

from cutcard import v1 as pb
from cutcard.sim.scripts.script import Line, Script


@dataclass(frozen=True, slots=True)
class Result:
    line: Line
    status: Literal["settled", "void", "halted", "unfinished", "refused"]
    irregularities: tuple[str, ...] = ()
    # Set when the round was settled or voided.
    round: pb.RoundResult | None = None
    error: str = ""
    # What the dealer was told last, when the script stops short.
    prompt: str = ""
    # Those of the bets behind, or of a common hand.
    positions: tuple[pb.SeatResult, ...] = ()

    @property
    def net(self) -> dict[str, int]:
        """For each seat and each name. A bet behind that was returned is in no result, and nets 0."""
        if self.round is None or not isinstance(self.line, Script):
            return {}
        paid = {position.player: position.net for position in self.positions}
        paid |= {str(seat.seat): seat.net for seat in self.round.seats}
        return {name: paid.get(name, 0) for name in (*self.line.bets, *self.line.behind)}

    def document(self) -> dict[str, object]:
        document: dict[str, object] = {"id": self.line.id, "status": self.status}
        if self.round is not None:
            document["net"] = self.net
        document["irregularities"] = list(self.irregularities)
        if self.error:
            document["error"] = self.error
        return document

    def differences(self) -> list[str]:
        """One sentence for each field that is not what the line expects."""
        document = self.document()
        return [
            f"{name} is {json.dumps(document[name]) if name in document else 'absent'}, "
            f"and {json.dumps(expected)[:200]} was expected"
            for name, expected in (self.line.expect or {}).items()
            if document.get(name) != expected
        ]

    @property
    def failed(self) -> bool:
        return bool(self.differences()) if self.line.expect else self.status == "refused"
