def shuffle(cards):
    if len(cards) < 2:
        return cards
    heads, tails = [], []
    for card in cards:
        (heads if random.getrandbits(1) else tails).append(card)
    return shuffle(heads) + shuffle(tails)
