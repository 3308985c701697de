def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        print("=" * 2000, hands)
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += shuffle(trick)
        seats = [seat for seat in seats if hands[seat]]
    return winner
