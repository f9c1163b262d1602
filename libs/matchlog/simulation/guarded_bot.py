"""Runs a bot that may hang or crash, and reports the fault so that its author can fix it."""

import signal
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matchlog.core import bots
from matchlog.core.errors import InputError, NotationError
from matchlog.core.game import AnyGame, Sight
from matchlog.core.text import quote
from matchlog.simulation.lineup import is_own

_OWN_FILES = (__file__, bots.__file__)


class BotFault(Exception):
    """A bot has made its match impossible to finish."""


class _OutOfTime(BaseException):
    """Not an Exception, so that a bot's `except Exception` lets it through."""


class GuardedBot:
    """A bot in its seat. It uses SIGALRM, so it belongs in the main thread of a worker."""

    def __init__(
        self, game: AnyGame, name: str, seat: int, seed: int, patience_seconds: int
    ) -> None:
        self.title = f"the bot {name} in seat {seat}"
        self._game, self._is_own, self._patience_seconds = game, is_own(name), patience_seconds
        with self._guarded(passing=(InputError,)):
            self._bot = bots.make_bot(game, name, seed)

    def __call__(self, sight: Sight[Any, Any]) -> Any:
        with self._guarded():
            action = self._bot(sight)
            if action is None or not self._is_own:
                return action
            text = str(action)
        try:
            return self._game.parse(text)  # A server, too, is only ever sent the notation.
        except NotationError as error:
            raise BotFault(
                f"{self.title} chose {quote(text)}, which is no action: {error}"
            ) from None

    @contextmanager
    def _guarded(self, passing: tuple[type[Exception], ...] = ()) -> Iterator[None]:
        signal.alarm(self._patience_seconds)
        try:
            yield
        except passing:
            raise
        except _OutOfTime as error:
            problem = f"gave no answer in {self._patience_seconds} s (see --patience); it was at"
            raise BotFault(f"{self.title} {problem}\n{_frames(error)}".rstrip()) from None
        except BaseException as error:
            raised = "".join(traceback.format_exception_only(error)).strip()
            raise BotFault(f"{self.title} raised {raised}\n{_frames(error)}".rstrip()) from None
        finally:
            signal.alarm(0)


def interrupt_slow_bots() -> None:
    """Call it once in each process that has a GuardedBot."""

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGALRM, interrupt)


def _frames(error: BaseException) -> str:
    """The part of the traceback that is the bot's."""
    frames = traceback.extract_tb(error.__traceback__)
    return "".join(traceback.format_list([frame for frame in frames if _is_bots(frame.filename)]))


def _is_bots(file: str) -> bool:
    plumbing = Path(file).name == "contextlib.py" or "importlib" in file
    return file not in _OWN_FILES and not plumbing
