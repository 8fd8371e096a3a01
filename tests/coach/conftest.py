import pytest

from shaizhong.solver import solve


@pytest.fixture(scope="session", params=["dice=1 opening=any", "dice=1 opening=any max-stake=4"])
def small_book(request, tmp_path_factory):
    return solve(request.param, target=1e-5, out=tmp_path_factory.mktemp("book") / "own.book").book
