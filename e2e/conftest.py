"""A browser for each module, and a real server and fresh visitors for each test."""

import pytest

from e2e.kit import Visitors, open_browser
from tests.kit.process import ServerProcess


@pytest.fixture(scope="module")
def browser():
    # Not for the session: while it is open, Playwright's event loop owns this thread.
    with open_browser() as chromium:
        yield chromium


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path / "server", POKER_DECK_SEED="e2e") as process:
        yield process
    assert "Traceback" not in process.log, process.log


@pytest.fixture
def visitors(browser, request, tmp_path):
    """Any uncaught error, policy violation or missing file in their pages fails the test."""
    people, failures = Visitors(browser), request.session.testsfailed
    yield people
    if request.session.testsfailed > failures:
        people.photograph(tmp_path)
        print(f"Each page as it was left: {tmp_path}")
    people.close()
    assert people.faults == []
