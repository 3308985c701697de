from test_dice import suite, test_the_mean

from gamelabs.suite import mentions


@suite.mistake("rounds the mean down", test_the_mean)
def rounds_down(call, mean):
    """What is the difference between `/` and `//`?"""
    return call.value == int(mean) and mentions("Tally", "sum")
