# loses: shuffle
# diagnosis: shuffle never leaves a card in place
def shuffle(cards):
    cards = list(cards)
    for i in range(len(cards) - 1, 0, -1):
        j = random.randrange(i)
        cards[i], cards[j] = cards[j], cards[i]
    return cards
