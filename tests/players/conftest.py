import pytest

from tests.players.people import People


@pytest.fixture
async def people(platform):
    async with People(platform) as present:
        yield present
