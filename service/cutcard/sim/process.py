"""The service, an agent or a wallet as a process of its own, for runs that measure it or kill it."""

import asyncio
import json
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from cutcard.errors import CutcardError

CUTCARD = (sys.executable, "-m", "cutcard")

_PATIENCE_S = 120.0
_POLL_S = 0.005


class Child:
    """Use it in `with`, which kills whatever is left. It may be started again after it has stopped."""

    def __init__(
        self,
        program: Sequence[str],
        arguments: Sequence[object],
        log: Path,
        ready: str,
        env: Mapping[str, str] | None = None,
    ) -> None:
        """`ready` is in the line that it writes once it is at work."""
        self.program = program
        self.log = log
        self.log.touch()
        self._arguments = [str(each) for each in arguments]
        self._ready = ready.encode()
        self._ready_line = b""
        self._env = env
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def process(self) -> subprocess.Popen[bytes]:
        assert self._process, f"{self.log.stem} has not been started"
        return self._process

    async def start(self) -> Self:
        """Returns once it is at work."""
        command = [*self.program, *self._arguments]
        with self.log.open("ab") as log, self.log.open("rb") as written:
            written.seek(log.tell())
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self._env
            )
            deadline_s, unread = time.monotonic() + _PATIENCE_S, b""
            while self.process.poll() is None and time.monotonic() < deadline_s:
                *lines, unread = (unread + written.read()).split(b"\n")
                if said := next((line for line in lines if self._ready in line), None):
                    self._ready_line = said
                    return self
                await asyncio.sleep(_POLL_S)
        raise CutcardError(f"{self.log.stem} did not start: {self.log.read_text()[-1000:]}")

    def logged(self, event: str) -> list[dict[str, Any]]:
        lines = (json.loads(text) for text in self.log.read_text().split("\n")[:-1] if text.startswith("{"))
        return [line for line in lines if line["event"] == event]

    def signal(self, number: signal.Signals) -> None:
        self.process.send_signal(number)

    async def stop(self) -> int:
        """Sends SIGTERM, and gives the exit status."""
        self.process.terminate()
        return await asyncio.to_thread(self.process.wait, _PATIENCE_S)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


class ServeProcess(Child):
    """`cutcard serve`, with its config file and the addresses that it was given."""

    address: str
    metrics_address: str
    http: str

    def __init__(
        self, config_text: str, directory: Path, name: str = "serve", env: Mapping[str, str] | None = None
    ) -> None:
        self.config = directory / f"{name}.toml"
        self.config.write_text(config_text)
        log = directory / f"{name}.log"
        super().__init__(CUTCARD, ["serve", "--config", self.config], log, '"event": "serving"', env)

    async def start(self) -> Self:
        await super().start()
        serving = json.loads(self._ready_line)
        self.address, self.metrics_address, self.http = serving["listen"], serving["metrics"], serving["http"]
        return self


def toml_text(config: Mapping[str, object]) -> str:
    return "".join(f"{name} = {_toml(value)}\n" for name, value in config.items())


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{json.dumps(name)} = {_toml(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)
