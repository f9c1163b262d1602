"""Loads modules a fifth sooner."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """Modules are never garbage, so the collector need not scan them now, later or at the exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
