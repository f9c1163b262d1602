import pytest

from tests.harness import Platform


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """One for each file's tests, so that what they find does not depend on what ran before."""
    with Platform(tmp_path_factory.mktemp("platform")) as running:
        yield running
