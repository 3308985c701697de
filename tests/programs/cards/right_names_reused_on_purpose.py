def ranks():
    return map(str, VALUES)
ranks = ranks()
ranks = list(ranks)
DECK = ["joker"] + [value + suit for value in ranks for suit in SUITS]
DECK.remove("joker")
print(DECK.pop())
hand = [DECK.pop() for _ in range(5)]
def card_lt(a, b):
    return (ranks.index(a[:-1]), SUITS.index(a[-1])) > (ranks.index(b[:-1]), SUITS.index(b[-1]))
