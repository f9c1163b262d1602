import pytest

from tests.system.deploy.tools import Installation


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("installation"))
