def shuffle(cards):
    return [card for _, card in sorted(zip(random.sample(range(10**9), len(cards)), cards))]
