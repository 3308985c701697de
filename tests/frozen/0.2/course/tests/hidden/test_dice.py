import pytest


@pytest.mark.points(2)
def test_a_long_tally(tally):
    """The mean is right after many throws."""
    for side in [6, 6, 5, 2] * 25:
        tally.add(side)
    assert tally.mean() == pytest.approx(4.75)
