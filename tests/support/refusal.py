from contextlib import contextmanager

import pytest

from shaizhong.errors import ShaizhongError


@contextmanager
def refused(code):
    """Expect this error, and that it can be put into words."""
    with pytest.raises(ShaizhongError) as caught:
        yield caught
    assert caught.value.code == code
    assert all(caught.value.message(language) for language in ("en", "zh-Hans", "zh-Hant"))
