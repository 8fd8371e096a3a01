"""Whether a seat must move."""

from shaizhong.bots._games import is_awaited

__all__ = ["is_awaited"]
