def deal(cards, n):
    mixed = tuple(shuffle(cards))
    return [mixed[seat::n] for seat in range(n)]
def war(n):
    hands = deal(DECK, n)
    while hands.count(()) < n - 1:
        seats = [seat for seat in range(n) if hands[seat] != ()]
        trick = [hands[seat][0] for seat in seats]
        hands = [hand[1:] for hand in hands]
        hands[seats[battle(trick)]] += tuple(shuffle(trick))
    return hands.index(max(hands))
