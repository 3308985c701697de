"""Right and wrong versions of `beats`, on which a student's examples are tried."""

import test_rpssl

from gamelabs.suite import Versions

beats = Versions("beats", right=test_rpssl.beats.stand_in)


@beats.wrong("compares the wrong way round")
def backwards(a, b):
    """Does any example set two different shapes against each other?"""
    return beats.right(b, a)


@beats.wrong("lets a shape beat itself")
def beats_itself(a, b):
    """What should happen when both shapes are the same?"""
    return not beats.right(b, a)


@beats.wrong("lets the lower key win")
def lower_key_wins(a, b):
    """Look at the keys of the winners in your examples. Is the winner's key always the lower?"""
    return a < b


@beats.wrong("knows only one win of each shape")
def one_win_each(a, b):
    """Each shape beats two others. Is there a shape for which your examples show both wins?"""
    other_victims = [key for key in test_rpssl.KEYS if key != b and beats.right(a, key)]
    return beats.right(a, b) and b > other_victims[0]


@beats.wrong("uses the formula of rpsls")
def formula_of_rpsls(a, b):
    """A wrong formula can be right for some pairs, by luck. Which pairs have you not tried?"""
    return (a - b) % 5 in (1, 2)
