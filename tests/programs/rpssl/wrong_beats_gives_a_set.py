# loses: beats
# diagnosis: wrong kind of value
def beats(a, b):
    victims = {0: {1, 2}, 1: {3, 4}, 2: {1, 3}, 3: {0, 4}, 4: {0, 2}}
    return victims[a] & {b}
