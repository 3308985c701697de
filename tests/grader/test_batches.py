"""Many calls in one request give what the same calls would, one at a time."""

import pytest

from gamelabs.errors import GraderFault
from gamelabs.wire.messages import CallRequest

COUNTER = """
    count = 0
    def add(n):
        global count
        count += n
    def adder(n):
        return lambda: count + n
    def ask():
        return int(input())
    def remember(n):
        global last
        last = n
    def crash():
        import os
        os._exit(0)
"""


def only_check(result):
    [exercise] = result.exercises
    [check] = exercise.checks
    return check


def test_steps_run_in_turn_in_one_request(toy, score, watched):
    tests = """
        def test_a(lab):
            plus_two = lab.call("adder", 2).value
            steps = [{"count": 5}, ("add", 1), (plus_two,), {"count": 0}, ("add", "x"), (plus_two,)]
            calls = list(lab.call_in_turn(steps, then_read=["count"]))
            assert [call.value for call in calls] == [None, 8, None, 2]
            assert [call.state for call in calls] == [(6,), (6,), (), (0,)]
            assert calls[2].raised(TypeError)
    """
    assert only_check(score(toy(tests), COUNTER, watched)).passed
    assert len(watched.requests(CallRequest)) == 2


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ('[("adder", 1), ("add", 1)]', "add(1) returned None, but should return 7."),
        ('[{"count": 1}, ("add", 1), ("crash",)]', "crash() "),
        ('[{"board.size": 3}, ("add", 1)]', "board.size = 3 raised AttributeError"),
    ],
)
def test_a_failure_names_its_own_step(toy, score, steps, message):
    tests = f"def test_a(lab):\n    *_, call = lab.call_in_turn({steps})\n    call.returns(7)"
    assert only_check(score(toy(tests), COUNTER)).message.startswith(message)


def test_variables_are_read_only_after_calls(toy, score):
    tests = """
        def test_a(lab):
            [call] = lab.call_in_turn([{"count": 5}, ("remember", 3)], then_read=["last"])
            assert call.state == (3,)
    """
    assert only_check(score(toy(tests), COUNTER)).passed


def test_what_a_step_sets_is_undone_for_the_next_test(toy, score):
    tests = """
        def test_a(lab):
            assert list(lab.call_in_turn([{"count": 5}])) == []
        def test_b(lab):
            assert lab.count == 0
    """
    result = score(toy(tests), COUNTER)
    assert result.score == result.max_score


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ([["1"], ["1", "9"]], ""),
        ([["1"], ["2"]], 'ask(), with "2" typed, returned 2, but should return 1.'),
        ([["1"], []], "ask(), with nothing typed, asked for more input after that."),
        # The first call is at fault, though the second was stopped in the same request.
        ([["2"], []], 'ask(), with "2" typed, returned 2, but should return 1.'),
    ],
)
def test_each_row_has_its_own_entries(toy, score, typed, message):
    tests = f"""
        def test_a(lab):
            for call in lab.call_each("ask", [(), ()], typed={typed}):
                call.returns(1)
    """
    assert only_check(score(toy(tests), COUNTER)).message == message


@pytest.mark.parametrize(
    ("use", "fault"),
    [
        ("call_each('ask', [(), ()], typed=[['1']])", "one list of entries for each row"),
        ("call_each('ask', [(), ()], typed=['12', '34'])", "one list of entries for each row"),
        ("call_in_turn([('add', 1), ('ask')])", "a step is a dict, or a tuple"),
    ],
)
def test_a_slip_of_the_suite_is_no_students_fault(toy, score, use, fault):
    with pytest.raises(GraderFault, match=fault):
        score(toy(f"def test_a(lab):\n    list(lab.{use})"), COUNTER)
