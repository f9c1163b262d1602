"""Runs the two halves of a conversation, which end together."""

import asyncio
from collections.abc import Coroutine
from typing import Any


async def until_first_ends(*halves: Coroutine[Any, Any, None]) -> None:
    """Cancels the others, waits for them, and raises what the first raised."""
    tasks = [asyncio.create_task(half) for half in halves]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
