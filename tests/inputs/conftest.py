import pytest

from tests.inputs.server import Server


@pytest.fixture
def server():
    started = Server()
    yield started
    started.close()
