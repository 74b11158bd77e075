"""Shows a demo as it runs: a live drawing on a terminal, plain lines anywhere else."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import click
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from cutcard import v1 as pb
from cutcard.cli.felt import as_text, felt, floor
from cutcard.cli.narration import narrate

_FRAME_S = 0.1
_FELT_COLUMNS, _FELT_LINES = 78, 13
_NEWS_LINES = 5
# The events that get a line, and its style.
_NEWS = {
    "round_ended": "dim",
    "round_amended": "cyan",
    "irregularity": "yellow",
    "halted": "red",
    "ruling_made": "cyan",
    "shoe_loaded": "dim",
}


class Screen:
    def __init__(self) -> None:
        self._terminal = Console(highlight=False)
        self.live = self._terminal.is_terminal and not self._terminal.is_dumb_terminal
        self._news: deque[Text] = deque(maxlen=_NEWS_LINES)

    def take(self, update: pb.Update) -> None:
        for event in update.events:
            if style := _NEWS.get(event.WhichOneof("kind") or ""):
                line = f"{update.table}  {narrate(event)}"
                if self.live:
                    self._news.append(Text(line, style, no_wrap=True, overflow="ellipsis"))
                else:
                    click.echo(line)

    @asynccontextmanager
    async def showing(
        self, states: Callable[[], Sequence[pb.TableState]], footer: Callable[[], str]
    ) -> AsyncIterator[None]:
        if not self.live:
            yield
            return

        def draw() -> None:
            live.update(Group(self._tables(states()), *self._news, as_text(footer(), "bold")), refresh=True)

        async def keep_drawing() -> None:
            drawn = None
            while True:
                if (now := (states(), self._terminal.size)) != drawn:
                    drawn = now
                    draw()
                await asyncio.sleep(_FRAME_S)

        with Live(console=self._terminal, auto_refresh=False) as live:
            drawing = asyncio.create_task(keep_drawing())
            try:
                yield
            finally:
                drawing.cancel()
                draw()

    def _tables(self, states: Sequence[pb.TableState]) -> RenderableType:
        width, height = self._terminal.size
        lines = max(height - _NEWS_LINES - 2, _FELT_LINES)
        across = max(width // (_FELT_COLUMNS + 1), 1)
        if len(states) > across * (lines // _FELT_LINES):
            return floor(sorted(states, key=lambda state: not state.HasField("halt"))[: lines - 2])
        panels = [felt(state) for state in states]
        for panel in panels:
            panel.width = min(width, _FELT_COLUMNS)
        return Columns(panels)
