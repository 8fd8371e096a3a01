from contextlib import ExitStack, closing

import pytest

from tests.support.coached import Game
from tests.support.needs import need
from tests.support.postgres import postgres_programs, running_cluster


@pytest.fixture(scope="session")
def cluster():
    need(postgres_programs(), "PostgreSQL")
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def db(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "tables.db")
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture
def game():
    with ExitStack() as stack:
        yield lambda *args, **settings: stack.enter_context(closing(Game(*args, **settings)))
