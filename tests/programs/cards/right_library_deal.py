def deal(cards, n):
    mixed = random.sample(cards, len(cards))
    return tuple(mixed[seat::n] for seat in range(n))
