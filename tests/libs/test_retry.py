import pytest

from matchlog.retry import retry


def failing(*errors):
    """An attempt that raises each error in turn, and then succeeds."""
    left = list(errors)

    async def attempt():
        if left:
            raise left.pop(0)
        return "done"

    return attempt


def is_timeout(error):
    return isinstance(error, TimeoutError)


async def test_a_passing_failure_is_tried_again():
    assert await retry(failing(TimeoutError(), TimeoutError()), is_timeout) == "done"


async def test_any_other_is_raised_at_once():
    with pytest.raises(KeyError):
        await retry(failing(TimeoutError(), KeyError()), is_timeout)


async def test_the_last_failure_is_raised_when_the_time_is_up():
    with pytest.raises(TimeoutError, match="first"):
        await retry(failing(TimeoutError("first")), is_timeout, timeout_seconds=0)
