import pytest

from tests.support.people import People


@pytest.fixture
async def people(platform):
    async with People(platform) as present:
        yield present
