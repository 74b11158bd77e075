"""Shows a demo as it runs: a live drawing on a terminal, plain lines anywhere else."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import click
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.segment import SegmentLines
from rich.text import Text

from cutcard import v1 as pb
from cutcard.cli.terminal.felt import as_text, felt, overview
from cutcard.wording.narration import narrate, outcome

_FRAME_S = 0.1
_FELT_COLUMNS, _FELT_LINES = 78, 13
# The addresses stay in view above the drawing, and the news gives way to a felt that grows.
_ADDRESS_LINES = 6
_FEWEST_NEWS_LINES, _NEWS_LINES = 2, 4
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
        terminal = self._terminal = Console(highlight=False)
        self.live = terminal.is_terminal and not terminal.is_dumb_terminal and not terminal.options.ascii_only
        self._news: deque[Text] = deque(maxlen=_NEWS_LINES)

    def starting(self) -> AbstractContextManager[object]:
        """The first run works out basic strategy, which takes some seconds."""
        return self._terminal.status("Opening the tables") if self.live else nullcontext()

    def take(self, update: pb.Update) -> None:
        for event in update.events:
            if style := _NEWS.get(event.WhichOneof("kind") or ""):
                if self.live:
                    said = outcome(event.round_ended) if event.HasField("round_ended") else narrate(event)
                    self._news.append(Text(f"{update.table}  {said}", style))
                else:
                    click.echo(f"{update.table}  {narrate(event)}")

    @asynccontextmanager
    async def showing(
        self, states: Callable[[], Sequence[pb.TableState]], footer: Callable[[], str]
    ) -> AsyncIterator[None]:
        if not self.live:
            yield
            return

        def draw(hint: str) -> None:
            tables = self._terminal.render_lines(self._tables(states()), pad=False)
            news = self._latest_news(min(max(self._lines - len(tables), _FEWEST_NEWS_LINES), _NEWS_LINES))
            whole = Group(SegmentLines(tables, new_lines=True), *news, as_text(footer() + hint, "bold"))
            live.update(whole, refresh=True)

        async def keep_drawing() -> None:
            drawn = None
            while True:
                if (now := (states(), self._terminal.size)) != drawn:
                    drawn = now
                    draw(" · Ctrl-C stops")
                await asyncio.sleep(_FRAME_S)

        with Live(console=self._terminal, auto_refresh=False) as live:
            drawing = asyncio.create_task(keep_drawing())
            try:
                yield
            finally:
                drawing.cancel()
                draw("")

    @property
    def _lines(self) -> int:
        """For the tables and the news."""
        return self._terminal.height - _ADDRESS_LINES - 1

    def _latest_news(self, room: int) -> list[Text]:
        """As many whole items as fit, so that a slip is never cut off before its remedy."""
        lines: list[Text] = []
        for item in reversed(self._news):
            wrapped = list(item.wrap(self._terminal, self._terminal.width))
            if lines and len(lines) + len(wrapped) > room:
                break
            lines[:0] = wrapped
        return lines[:room]

    def _tables(self, states: Sequence[pb.TableState]) -> RenderableType:
        width, lines = self._terminal.width, max(self._lines - _NEWS_LINES, _FELT_LINES)
        across = max(width // (_FELT_COLUMNS + 1), 1)
        if len(states) > across * (lines // _FELT_LINES):
            shown = sorted(states, key=lambda state: not state.HasField("halt"))[: lines - 3]
            more = [Text(f"and {len(states) - len(shown)} more", "dim")] if len(states) > len(shown) else []
            rows = overview(shown)
            for column in rows.columns:
                column.no_wrap, column.overflow = True, "ellipsis"
            return Group(rows, *more)
        panels = [felt(state) for state in states]
        for panel in panels:
            panel.width = min(width, _FELT_COLUMNS)
        return Columns(panels)
