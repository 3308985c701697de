import ast
import random
from collections.abc import Callable

from gamelabs.suite import Call, Failure, Lab, Mistake, Suite, expect_fair_draws, show

suite = Suite("Tally", order=1, given={"SIDES": 6})

TYPED = Mistake("typed out", "Use SIDES.")
LAX = Mistake("takes any number", "Which numbers are sides?")
CHANGES = Mistake("changes its argument", "Work on a copy.")
LIBRARY = Mistake("lets the library shuffle", "Use single draws.")
SHARED = Mistake("shared total", "Each needs its own.")
GREEDY = Mistake("rolls twice", "Keep the roll.")

faces = suite.exercise("FACES", hints=["Count."], stand_in=[1, 2, 3, 4, 5, 6])


@faces.check(points=0.5)
def test_faces(lab: Lab):
    """They are 1 to 6."""
    lab.read("FACES").returns([1, 2, 3, 4, 5, 6])
    assert lab.read("SIDES", "board.total").value == (6, 0)


@faces.check(points=0.5, after=[test_faces])
def test_faces_follow_sides(lab):
    lab.reload(SIDES=2)
    lab.read("FACES").returns((1, 2), TYPED)


roll = suite.exercise("roll", hints=["Draw."], needs=["FACES"], stand_in=lambda: random.randint(1, 6))


@roll.check(points=2)
def test_fair(lab):
    expect_fair_draws(lab, "roll", range(1, 7))
    if any(isinstance(node, ast.While) for node in ast.walk(lab.source("roll"))):
        lab.note("roll needs no loop.")
    assert isinstance(lab.source(), ast.Module)


parse = suite.exercise("parse", hints=["Look first."], needs=["FACES"])


@parse.check(points=1)
def test_sides(lab):
    for call in lab.call_each("parse", "123456"):
        assert isinstance(call, Call)
        call.returns(int(call.args[0]))
    assert lab.parse("3") == 3, "3 is a side."


@parse.check(points=1, after=[test_sides])
def test_refusals(lab):
    call = lab.call("parse", "7")
    assert "7" in call.raises(ValueError, {LAX: call.value == 7})
    assert call.raised(Exception) and not call.raised(KeyError)
    try:
        lab.parse("x")
    except Failure as failure:
        assert "ValueError" in str(failure.message)
    else:
        raise Failure("parse took an x.", LAX)


mixed = suite.exercise("mixed", hints=["Tag them."])


@mixed.check(points=2)
def test_mixed(lab):
    dice, orders = [1, 2, 3], set()
    for call in lab.repeat(100, "mixed", dice):
        orders.add(tuple(call.returns_a(list[int])))
        if call.changed_args is not None:
            call.fail(f"left {show(call.changed_args[0])}.", lambda: {CHANGES: True})
    assert len(orders) == 6 and dice == [1, 2, 3]
    call = lab.call("mixed", dice, watch=["random.sample"])
    for name, args in call.library_calls:
        call.fail(f"called {name} for {args['k']}.", LIBRARY)


counter = suite.exercise("counter", hints=["Nest a function."])


@counter.check(points=2)
def test_counter(lab):
    first, second = lab.counter(), lab.call("counter").returns_a(Callable)
    assert first(2) == 2
    lab.call(first, 3, when="after adding 2").returns(5)
    lab.call(second, 1).returns(1, SHARED)
    assert second(1) == 2


turn = suite.exercise("turn", hints=["Loop."], needs=["roll"])


@turn.check(points=2)
def test_turn(lab):
    def no_more():
        raise Failure("rolled too often.", GREEDY)

    lab.set("board.total", 10)
    lab.stand_in("roll", no_more, first=[6, 1], progress=True)
    call = lab.call("turn", typed=["y", "y", "n"], then_read=["board.total"])
    call.finishes()
    assert call.returns_a(float) == 0.5 and call.state == (17,)
    assert call.stand_ins_called == ["input", "roll", "input", "roll", "input"]
    assert "Rolled 6" in call.printed_between("roll")[1] and "Rolled 1" in call.printed


@turn.check(points=2)
def test_no_turn(lab):
    lab.stand_in("input", lambda prompt: prompt[:1])
    lab.set("board.total", 0)
    for call in lab.call_each("turn", [(), ()], then_read=["board.total"]):
        call.returns(0.0)
        assert call.state == (0,)
    lab.stand_in("input", lambda: "n", first=["y"])
    lab.stand_in("roll", lambda: 1, first=[6])
    assert lab.turn() == 1
