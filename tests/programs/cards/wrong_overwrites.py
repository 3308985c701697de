# loses: shuffle
# diagnosis: shuffle loses or repeats cards
def shuffle(cards):
    cards = list(cards)
    for i in range(len(cards)):
        cards[i] = cards[random.randrange(len(cards))]
    return cards
