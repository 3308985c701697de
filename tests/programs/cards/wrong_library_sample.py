# loses: shuffle
# diagnosis: lets the library shuffle
def shuffle(cards):
    return [cards[i] for i in random.sample(range(len(cards)), len(cards))]
