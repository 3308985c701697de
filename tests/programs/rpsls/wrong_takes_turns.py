# loses: computer_choice
# diagnosis: uneven draws
import itertools
TURNS = itertools.cycle([1, 2, 3, 4, 5])
def computer_choice():
    return next(TURNS)
