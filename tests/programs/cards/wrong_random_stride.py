# loses: shuffle
# diagnosis: shuffle has few orders
from math import gcd
def shuffle(cards):
    size = len(cards)
    if size < 2:
        return cards
    start = random.randrange(size)
    stride = random.choice([step for step in range(1, size) if gcd(step, size) == 1])
    return [cards[(start + turn * stride) % size] for turn in range(size)]
