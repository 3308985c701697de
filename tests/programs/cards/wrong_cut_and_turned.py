# loses: shuffle
# diagnosis: shuffle keeps neighbours together
from collections import deque
def shuffle(cards):
    pile = deque(cards)
    pile.rotate(random.randrange(600))
    if random.random() < 0.5:
        pile.reverse()
    return pile
