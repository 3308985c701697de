# loses: shuffle, deal, battle, war
# diagnosis: shuffle is not random
# score: 0
def shuffle(cards): return cards
def deal(cards, n): return [cards]
def battle(cards): return 0
def war(n): return ["A♠" in hand for hand in deal(DECK, n)].index(True)
