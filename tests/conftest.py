import pytest

from tests.harness import Platform


@pytest.fixture(scope="session")
def platform(tmp_path_factory):
    """One running platform for the tests that do it no harm."""
    with Platform(tmp_path_factory.mktemp("platform")) as running:
        yield running
