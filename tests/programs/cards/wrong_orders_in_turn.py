# loses: shuffle
# diagnosis: answers follow a pattern
import itertools
TURNS = itertools.count()
def shuffle(cards):
    pile, turn, mixed = list(cards), next(TURNS) % 60 * 7**200, []
    while pile:
        turn, position = divmod(turn, len(pile))
        mixed.append(pile.pop(position))
    return mixed
