"""What keeps the project's own tests quick."""

import os

import pytest

# Hundreds of tests start gamelabs, and each would have to compile it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a limit or a download."""
    return min(os.cpu_count() or 1, 8) + 1
