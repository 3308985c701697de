"""What the project's own tests share, and what keeps them quick."""

import importlib.util
import os
import shutil

import pytest

# Hundreds of tests start gamelabs, and each would have to compile it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # The lightest first.
CHROMIUM_OPTIONS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--js-flags=--wasm-tiering-budget=1000000000",  # Optimising Python outlasts most tests.
]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a limit or a download."""
    return min(os.cpu_count() or 1, 8) + 1


@pytest.fixture(scope="session")
def require():
    """Skips a test that lacks a tool. In CI it fails instead."""

    def require(present, what):
        if not present:
            (pytest.fail if os.environ.get("GAMELABS_CI") else pytest.skip)(f"needs {what}")

    return require


# Not for the session: Playwright's event loop would still be running during other tests.
@pytest.fixture(scope="module")
def browser(require):
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    require(chromium, "Chromium on PATH")
    require(importlib.util.find_spec("playwright"), "playwright: pip install -e '.[dev]'")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)
