"""Runs one of a service's loops inside a test."""

import asyncio
import contextlib

from matchlog.retry import retry
from matchlog.runtime.errors import is_transient
from matchlog.runtime.projections.milestone_writer import keep_writing_milestones
from tests.support.harness import PATIENCE_SECONDS, eventually


@contextlib.asynccontextmanager
async def running(*works):
    """Keeps a service's loops going meanwhile. If one fails, so does the test."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(work) for work in works]
        yield
        for task in tasks:
            task.cancel()


def projecting(bus, *runners):
    """As a service runs its projections: beside a writer of milestones."""
    return running(keep_writing_milestones(bus), *(runner.run() for runner in runners))


async def caught_up(runner):
    await retry(runner.catch_up, is_transient, PATIENCE_SECONDS)


async def until(condition, what):
    async def holds():
        return condition()

    await eventually(holds, what)
