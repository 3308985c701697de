"""The long game of War costs a right program little, and is within reach of any launcher."""

import pytest

from gamelabs.course import folders
from gamelabs.course.lab_files import read_work
from gamelabs.remote.callbacks import Callbacks


def program(name):
    return read_work(folders.ROOT / "tests" / "programs" / "cards" / f"{name}.py")


@pytest.mark.parametrize("changes", ["", program("right_lowest_first")], ids=["mixed", "sorted"])
def test_its_tricks_are_not_asked_about_one_by_one(grade, monkeypatch, changes):
    questions = []

    def answer(self, question, real=Callbacks.__call__):
        questions.append(question)
        return real(self, question)

    monkeypatch.setattr(Callbacks, "__call__", answer)
    assert grade("cards", changes).score == 30
    assert 0 < len(questions) < 2000


def test_a_recursive_war_plays_it(grade, any_launcher):
    result = grade("cards", program("right_recursive_war"), launcher=any_launcher)
    assert (result.score, result.doubts) == (30, [])
