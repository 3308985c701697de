import pytest

from dice import Tally


@pytest.fixture
def tally():
    return Tally()
