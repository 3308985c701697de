# loses: agent_choice
# diagnosis: answers follow a pattern
import itertools
DRAWN = itertools.cycle(random.sample([0, 1, 2, 3, 4] * 300, 1500))
def agent_choice():
    return next(DRAWN)
