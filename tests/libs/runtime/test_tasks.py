import asyncio

import pytest

from matchlog.runtime.tasks import cancellable


async def test_a_cancellation_that_arrives_with_the_result_is_not_lost():
    answer = asyncio.get_running_loop().create_future()
    waiting = asyncio.create_task(cancellable(asyncio.wait_for(answer, 60)))
    await asyncio.sleep(0)
    answer.set_result("done")
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting
