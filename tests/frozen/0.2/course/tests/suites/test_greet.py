from gamelabs.suite import Suite

suite = Suite("Greeting")
main = suite.exercise("main", hints=["`input` gives what was typed."])


@main.check(points=1.5)
def test_the_function(lab):
    """The greeting has the name."""
    assert "Hello, Sam!" in lab.call("main", typed=["Sam"]).printed


@main.check(points=1, after=[test_the_function])
def test_the_script(lab):
    """The file runs as a script."""
    call = lab.run(typed=["Kim"])
    assert call.value == 0 and "Hello, Kim!" in call.printed
