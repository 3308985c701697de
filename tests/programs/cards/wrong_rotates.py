# loses: shuffle
# diagnosis: shuffle only cuts the deck
def shuffle(cards):
    cut = random.randrange(len(cards) or 1)
    return cards[cut:] + cards[:cut]
