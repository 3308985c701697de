"""What pytest must be told in order to collect a suite, whoever has started it."""

from collections.abc import Generator
from typing import Any

import pytest

from gamelabs.lab_spec import ItemId
from gamelabs.remote.patches import seeded
from gamelabs.suite import Lab
from gamelabs.suite.declaration import MARKS

PLACE = pytest.StashKey[tuple[int, int]]()  # An item's number in its function, and out of how many.


def id_of(item: pytest.Function) -> ItemId:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return ItemId((*classes, item.originalname), *item.stash.get(PLACE, (0, 1)))


class SuiteHooks:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def pytest_configure(self, config: pytest.Config) -> None:
        for mark in MARKS:
            config.addinivalue_line("markers", mark)

    @pytest.hookimpl(wrapper=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> Generator[None]:
        with seeded(f"{self.seed} parameters {metafunc.definition.name}"):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_pycollect_makeitem(self) -> Generator[None, Any, Any]:
        made = yield
        for number, item in enumerate(made if isinstance(made, list) else ()):
            item.stash[PLACE] = number, len(made)
        return made

    @pytest.fixture(scope="session")
    @staticmethod
    def lab() -> Lab:
        """The student's file."""
        return Lab()
