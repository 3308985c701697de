"""What grading costs, in counts that are the same on any machine."""

import pytest

from gamelabs.wire.messages import Load

# The most exchanges with the student's process, and the most loads, for a lab's solution.
# A slow machine may split a long batch of calls, so the two labs that have those get a few spare.
BUDGETS = {"rpsls": (21, 4), "cards": (75, 8), "rpssl": (88, 23), "hangman": (120, 5)}


@pytest.mark.one_python
@pytest.mark.parametrize("lab", BUDGETS)
def test_a_solution_takes_few_exchanges(grade, watched, lab):
    result = grade(lab, limits={"call_seconds": 60}, launcher=watched)
    most_exchanges, most_loads = BUDGETS[lab]
    assert result.score == result.max_score
    assert len(watched.log) + len(watched.questions) <= most_exchanges
    assert len(watched.requests(Load)) <= most_loads


def test_a_quick_grade_tries_no_edit_and_gives_the_same_scores(grade, watched):
    program = "def name_to_number(name):\n    return 1"
    quick = grade("rpsls", program, launcher=watched, quick=True)
    assert not any(load.edited for load in watched.requests(Load))
    full = grade("rpsls", program, launcher=watched)
    assert any(load.edited for load in watched.requests(Load))
    assert [each.score for each in quick.exercises] == [each.score for each in full.exercises]
