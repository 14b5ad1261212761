from inspect import iscoroutinefunction

import pytest
import trio
from trio.testing import MockClock

from tests.kit.club import Club


def on_a_mock_clock(test, *, clock, instruments):
    return trio.run(test, clock=clock or MockClock(autojump_threshold=0), instruments=instruments)


def pytest_itemcollected(item):
    """Every test in this folder runs on a clock that jumps whenever all tasks wait."""
    if iscoroutinefunction(item.obj):
        item.add_marker(pytest.mark.trio(run=on_a_mock_clock))


@pytest.fixture
async def club():
    async with Club().open() as opened:
        yield opened
