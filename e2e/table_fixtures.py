"""A phone and a crowd for each test of the table page, on one server for each module."""

import pytest

from e2e.kit import PHONE
from e2e.table_kit import Crowd, Tap
from tests.kit.process import ServerProcess


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server")) as process:
        yield process
    assert "Traceback" not in process.log, process.log


@pytest.fixture
def crowd(shared_server):
    with Crowd(shared_server.url) as people:
        yield people


@pytest.fixture
def page(shared_server, visitors):
    return visitors.open(shared_server.url, PHONE)


@pytest.fixture
def tap(page):
    return Tap(page)
