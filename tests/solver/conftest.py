import signal

import pytest

from shaizhong.solver import _book_lookup, solve


@pytest.fixture(autouse=True)
def user_books(tmp_path, monkeypatch):
    """An empty folder in place of the user's own books."""
    folder = tmp_path / "books"
    monkeypatch.setattr(_book_lookup, "user_folder", lambda: folder)
    return folder


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell's background job ignores it, and a solve that waits for it would never stop."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def solved(tmp_path):
    """Solve some rules afresh, and give the book."""

    def book(rules, **limits):
        return solve(rules, out=tmp_path / "solved.book", restart=True, **limits).book

    return book


@pytest.fixture
def sparse(monkeypatch):
    """Small trees count as large, so their searches pay the penalty on size."""
    monkeypatch.setattr("shaizhong.solver._search.search.LARGE_TREE", 0)


@pytest.fixture
def stepwise(sparse, monkeypatch):
    """And from 200 iterations on they grow as they would late in a long solve."""
    monkeypatch.setattr("shaizhong.solver._search.search._STEPWISE_FROM", 200)
