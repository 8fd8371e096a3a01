"""What the solver and its books raise."""

from shaizhong.errors import ShaizhongError


class BadBook(ShaizhongError):
    """A book that is missing, damaged, or for another game than the one it is asked about."""


class CannotSolve(ShaizhongError):
    """A request that the solver cannot carry out."""
