import pytest

from tests.support.needs import need
from tests.support.postgres import postgres_programs, running_cluster


@pytest.fixture(scope="session")
def cluster():
    need(postgres_programs(), "PostgreSQL")
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "tables.db")
    return request.getfixturevalue("cluster").new_database()
