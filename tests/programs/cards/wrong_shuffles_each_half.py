# loses: shuffle
# diagnosis: shuffle has few orders
def shuffle(cards):
    cut, half = random.randrange(len(cards) or 1), len(cards) // 2
    pile = cards[cut:] + cards[:cut]
    return [card for part in (pile[:half], pile[half:]) for card in sorted(part, key=lambda _: random.random())]
