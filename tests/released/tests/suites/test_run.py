from gamelabs.suite import Suite

suite = Suite("A function with the name of a later method of lab")


@suite.exercise("run", hints=["A lap is 400 m."]).check(points=1)
def test_laps(lab):
    assert lab.run(2) == 800
