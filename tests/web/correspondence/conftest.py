import pytest

from tests.web.correspondence.kit import open_node


@pytest.fixture
async def node(tmp_path):
    async with open_node(tmp_path) as opened:
        yield opened


@pytest.fixture
async def either(tmp_path, database_url):
    """A node on SQLite, and then on PostgreSQL."""
    async with open_node(tmp_path, database_url) as opened:
        yield opened
