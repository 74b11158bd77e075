"""Agents and wallets as processes of their own, so that they can be killed."""

import asyncio
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from cutcard.errors import CutcardError

_PATIENCE_S = 120.0
_POLL_S = 0.02


class Child:
    """Use it in `with`, which kills whatever is left. It may be started again after it has stopped."""

    process: subprocess.Popen[bytes]

    def __init__(self, program: Sequence[str], arguments: Sequence[object], log: Path, ready: str) -> None:
        """`ready` is what it says once it is at work."""
        self.program = program
        self.log = log
        self._arguments = [str(each) for each in arguments]
        self._ready = ready.encode()
        self._started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    async def start(self) -> None:
        with self.log.open("ab") as log, self.log.open("rb") as written:
            written.seek(log.tell())
            command = [*self.program, *self._arguments]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            self._started, said = True, b""
            for _ in range(int(_PATIENCE_S / _POLL_S)):
                if self._ready in (said := said + written.read()):
                    return
                if self.process.poll() is not None:
                    break
                await asyncio.sleep(_POLL_S)
        raise CutcardError(f"{self.log.stem} did not start: {self.log.read_text()[-1000:]}")

    async def stop(self) -> int:
        """Sends SIGTERM, and gives the exit status."""
        self.process.terminate()
        return await asyncio.to_thread(self.process.wait, _PATIENCE_S)

    def kill(self) -> None:
        if self._started:
            self.process.kill()
            self.process.wait()
