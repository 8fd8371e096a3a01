from shaizhong.errors import ShaizhongError


class CannotCoach(ShaizhongError):
    """A position, a record or some rules that the coach has nothing to say about."""
