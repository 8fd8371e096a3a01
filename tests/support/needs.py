import os

import pytest


def need(found, what):
    """Skip a test whose program is missing, except in CI, where nothing may be skipped."""
    if found:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must run every test", pytrace=False)
    pytest.skip(f"{what} is not installed")
