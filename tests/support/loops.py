"""Runs one of a service's loops inside a test."""

import asyncio
import contextlib

from tests.support.harness import eventually


@contextlib.asynccontextmanager
async def running(work):
    """Keeps a service's loop going meanwhile. If it fails, so does the test."""
    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(work)
        yield
        task.cancel()


async def until(condition, what):
    async def holds():
        return condition()

    await eventually(holds, what)
