"""What a worker process runs: it reads pickled jobs from standard input, until that is closed."""

import copyreg
import gc
import os
import pickle
import signal
import sys
import traceback
from typing import Any, BinaryIO

_NICENESS = 5  # When the cores are all busy, the services come first.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000  # Or it keeps scanning the modules as they load.


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # By default an exception is rebuilt by its constructor, which `args` may not fit.
        if isinstance(value, Exception) and type(value).__module__.startswith("matchlog"):
            return copyreg.__newobj__, (type(value), *value.args), vars(value)  # type: ignore[attr-defined]
        return NotImplemented


def _serve(jobs: BinaryIO, answers: BinaryIO) -> None:
    while True:
        try:
            _Pickler(answers).dump(_run(*pickle.load(jobs)))
            answers.flush()
        except (EOFError, BrokenPipeError):
            os._exit(0)


def _run(seconds: float, function: Any, arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    # The signal kills the process, even inside compiled code and after its parent has died.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return function(*arguments), None
    except Exception as error:
        error.add_note("In the worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        return None, error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    os.nice(_NICENESS)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a job prints is no part of its answer.
    _serve(sys.stdin.buffer, pipe)
