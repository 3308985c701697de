"""`expect_fair_draws` draws more only while the rates look uneven."""

import pytest

SUITE = """
    from gamelabs.suite import expect_fair_draws
    def test_fair(lab): expect_fair_draws(lab, "draw", range(5))
"""
FROM_BATCHES = """
    import random
    def mixed(counts):
        batch = [choice for choice, count in enumerate(counts) for _ in range(count)]
        random.Random(1).shuffle(batch)
        return batch
    draw = iter([choice for counts in {batches} for choice in mixed(counts)]).__next__
"""
EVEN = [600] * 5
SUSPECT = [660, 585, 585, 585, 585]


@pytest.mark.parametrize(
    ("batches", "points"),
    [([EVEN], 1), ([SUSPECT], 0), ([SUSPECT, EVEN], 1)],
    ids=["even", "asked for more", "even after all"],
)
def test_more_is_drawn_only_while_the_rates_look_uneven(toy, score, batches, points):
    """The program runs out of answers after its batches."""
    result = score(toy(SUITE), FROM_BATCHES.format(batches=batches))
    assert result.score == points
    assert ("StopIteration" in result.exercises[0].message) == (points == 0)


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_remainder_of_21_numbers_fails_on_any_seed(grade, seed):
    result = grade(
        "rpsls", "def computer_choice(): return random.randint(0, 20) % 5 + 1", seed=seed
    )
    assert [each.diagnosis for each in result.exercises if not each.score] == ["uneven draws"]


def test_steps_are_counted_round_choices_that_are_not_neighbours(toy, score):
    suite = toy(SUITE.replace("range(5)", "range(50, 0, -10)"))
    assert score(suite, "import random\ndef draw(): return 10 * random.randint(1, 5)").score == 1
