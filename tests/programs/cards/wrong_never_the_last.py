# loses: shuffle
# diagnosis: shuffle never picks one card
def shuffle(cards):
    left = list(cards)
    return [left.pop(int(random.random() * (len(left) - 1))) for _ in cards]
