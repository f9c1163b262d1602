"""A person's seat in the terminal: the story and the position scroll by above a prompt."""

import asyncio
import contextlib
import io
import re
import sys
import threading
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path
from typing import Any

from grpc import StatusCode
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import patch_stdout
from rich.columns import Columns
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from matchlog.client import Seat, ServerError, Update
from matchlog.core.errors import InputError
from matchlog.core.facts import Result
from matchlog.core.text import printable
from matchlog.runtime.tasks import until_first_ends
from matchlog.script.model import RESIGN
from matchlog_services.cli.files import save
from matchlog_services.cli.terminal import clock, console, draw, print_events, say

_COMMANDS = {
    "help": "show this",
    "look": "draw the position again",
    "quit": "leave, keeping your seat; the clock runs on",
    "report NOTE": "save your signed receipts and a note, to back a complaint",
    "arbiter": "call the arbiter, if the match has one",
    RESIGN: "give the match up",
}
_READING_SECONDS = 2.0
_USER_ERRORS = (
    StatusCode.INVALID_ARGUMENT,
    StatusCode.RESOURCE_EXHAUSTED,
    StatusCode.FAILED_PRECONDITION,
)


class TableScreen:
    def __init__(self, seat: Seat[Any, Any]) -> None:
        self._seat = seat
        self._game = seat.table.game
        self._update: Update[Any, Any] | None = None
        self._shown = asyncio.Condition()
        self._own_update = 0
        self._renumbered = (0, 0.0)
        """The last update that changed a list of choices that was on show, and when."""

    async def run(self) -> Result | None:
        """Returns None if the match was left before its end."""
        self._help()
        with patch_stdout(raw=True) if _interactive() else contextlib.nullcontext():
            await until_first_ends(self._show(), self._read_commands())
        return self._update.result if self._update else None

    async def _show(self) -> None:
        async for update in self._seat.updates():
            before, self._update = self._update, update
            if before and before.legal and update.legal != before.legal:
                self._renumbered = (update.number, time.monotonic())
            print_events(update.events, update.match_time_ms)
            if update.result:
                draw(self._game, update.view, update.names)
            elif update.waiting:
                if "" in update.names:
                    say("Waiting for the other seats to be taken.", "dim")
            elif _needs_redraw(update, before):
                self._look()
            async with self._shown:
                self._shown.notify_all()

    async def _read_commands(self) -> None:
        async for line in self._typed() if _interactive() else self._piped():
            match line.strip().lower():
                case "":
                    pass
                case "quit" | "exit":
                    return
                case "help" | "?":
                    self._help()
                case "look":
                    self._look()
                case words if words.split()[0] == "report":
                    self._report(line.strip()[len("report") :].strip())
                case "arbiter":
                    with _printing_user_errors():
                        await self._seat.call_arbiter()
                case _:
                    with _printing_user_errors():
                        await self._send(line.strip())

    def _report(self, note: str) -> None:
        shown = self._update.number if self._update else 0
        path = Path(f"{self._seat.match_id}-seat-{self._seat.number}-update-{shown}.json")
        try:
            save(path, self._seat.evidence(note).encode(errors="replace"))
        except InputError as error:
            say(str(error), "red")
        else:
            say(f"Saved {path}. An arbiter checks it with `matchlog audit --receipts`.")

    async def _send(self, text: str) -> None:
        seen = self._update
        if seen and re.fullmatch(r"[0-9]{1,6}", text) and 0 < int(text) <= len(seen.legal):
            by_update, at = self._renumbered
            if by_update > self._own_update and time.monotonic() - at < _READING_SECONDS:
                say(
                    "The list has just changed, so nothing was sent. Type the action itself.", "red"
                )
                return
            text = str(seen.legal[int(text) - 1])
        verdict = await self._seat.act(text)
        self._own_update = verdict.update_number
        async with self._shown:  # So that the next line is typed at the position that follows.
            await self._shown.wait_for(
                lambda: self._update and self._update.number >= verdict.update_number
            )

    async def _typed(self) -> AsyncIterator[str]:
        session: PromptSession[str] = PromptSession(
            f"seat {self._seat.number}> ",
            completer=WordCompleter(self._completions, ignore_case=True, sentence=True),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            bottom_toolbar=self._status,
            refresh_interval=0.5,
        )
        while True:
            try:
                yield await session.prompt_async()
            except (EOFError, KeyboardInterrupt):
                return

    async def _piped(self) -> AsyncIterator[str]:
        """Each line waits until the seat has something to do, as a person would."""
        async for line in _lines_of_stdin():
            async with self._shown:
                await self._shown.wait_for(lambda: self._update and self._update.legal)
            yield line

    def _completions(self) -> list[str]:
        return [*map(str, self._update.legal if self._update else ()), *_COMMANDS]

    def _status(self) -> str:
        update = self._update
        if not update or not self._seat.connected:
            return " connecting…"
        status = " your move" if update.legal else " waiting for the others"
        if update.deadline_ms is not None:
            status += f", {clock(update.deadline_ms - self._seat.now_ms)[:-2]} left"
        return f"{status}  |  Tab completes, `help` explains"

    def _look(self) -> None:
        if not (update := self._update):
            return
        draw(self._game, update.view, update.names)
        if not update.legal:
            return
        say("You can type one of these, or its number:", "bold")
        words = [self._game.explain(update.view, action) for action in update.legal]
        choices = [
            Text.assemble((f"{number:>3} ", "dim"), (printable(str(action)), "cyan"))
            for number, action in enumerate(update.legal, 1)
        ]
        console.print(
            _two_columns(zip(choices, words, strict=True)) if any(words) else Columns(choices)
        )

    def _help(self) -> None:
        say(f"{self._game.title}: what you can type", "bold")
        entries = {**self._game.notation, **_COMMANDS}.items()
        table = _two_columns((Text(text, "cyan"), words) for text, words in entries)
        console.print(Padding.indent(table, 2))
        say()


@contextlib.contextmanager
def _printing_user_errors() -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        if error.code not in _USER_ERRORS:
            raise
        say(str(error), "red")


def _needs_redraw(update: Update[Any, Any], before: Update[Any, Any] | None) -> bool:
    """Whether there is a new decision to draw the position for."""
    if not before or before.waiting:
        return True
    moved_on = update.legal != before.legal or update.deadline_ms != before.deadline_ms
    return bool(update.legal) and (moved_on or any(event.heading for event in update.events))


def _two_columns(rows: Iterable[tuple[Text, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    for left, words in rows:
        table.add_row(left, Text(printable(words)))
    return table


def _interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


async def _lines_of_stdin() -> AsyncIterator[str]:
    # A daemon thread, since a blocked read cannot be cancelled and must not keep us from exiting.
    lines: asyncio.Queue[str | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def read() -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            for line in io.FileIO(sys.stdin.fileno(), closefd=False):
                loop.call_soon_threadsafe(lines.put_nowait, line.decode("utf-8-sig", "replace"))
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line
