import functools
import random as r
computer_choice = functools.partial(r.randrange, 1, 6)
