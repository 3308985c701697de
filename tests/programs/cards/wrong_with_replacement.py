# loses: shuffle
# diagnosis: shuffle loses or repeats cards
def shuffle(cards):
    return [random.choice(cards) for _ in cards]
