def war(n, hands=None):
    hands = hands or deal(DECK, n)
    seats = [seat for seat in range(n) if hands[seat]]
    if len(seats) == 1:
        return seats[0]
    trick = [hands[seat][0] for seat in seats]
    winner = seats[battle(trick)]
    print("hands:", hands)
    return war(n, [hand[1:] + (shuffle(trick) if seat == winner else []) for seat, hand in enumerate(hands)])
