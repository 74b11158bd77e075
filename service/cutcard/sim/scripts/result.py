"""How a script came out, and whether that is what its line expects."""

import json
from dataclasses import dataclass
from typing import Literal

from cutcard import v1 as pb
from cutcard.sim.scripts.script import Line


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

    def document(self) -> dict[str, object]:
        document: dict[str, object] = {"id": self.line.id, "status": self.status}
        if self.round is not None:
            document["net"] = {str(seat.seat): seat.net for seat in self.round.seats}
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
