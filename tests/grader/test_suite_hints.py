"""Where one diagnosis has several hints, each program gets the one that is true of it."""

import pytest

from gamelabs.course import folders


@pytest.mark.parametrize(
    ("program", "said"),
    [
        ("cards/wrong_deal_never_shuffles", "never shuffles"),
        ("cards/wrong_deal_shuffles_hands", "Mixing each hand"),
        ("cards/wrong_shuffle_dropped", "dealt in their old order"),
        ("cards/wrong_with_replacement", "comes back twice"),
        ("cards/wrong_blind_sh_dict_tags", "Some cards are missing"),
        ("cards/wrong_remainder_to_last", "left-over cards"),
        ("cards/wrong_deal_at_random", "Whose turn"),
        ("cards/wrong_war_seats_shift", "a position in the trick"),
        ("cards/wrong_war_always_seat_zero", "not the winner's seat"),
        ("hangman/wrong_player_called_bare", "With brackets"),
        ("hangman/wrong_player_calls_player", "With brackets"),
        ("hangman/wrong_player_not_returned", "Does it end with a `return`"),
        ("hangman/wrong_player_own_count", "`nonlocal`"),
        ("hangman/wrong_player_stuck", "Is one added to the count"),
    ],
)
def test_the_hint_follows_the_evidence(grade, program, said):
    text = (folders.ROOT / "tests" / "programs" / f"{program}.py").read_text(encoding="utf-8")
    exercises = grade(program.partition("/")[0], text).exercises
    (failed,) = [exercise for exercise in exercises if exercise.status != "passed"]
    assert said in failed.hint
