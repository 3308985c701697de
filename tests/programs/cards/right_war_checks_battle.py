def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        best = battle(trick)
        assert not any(card_lt(trick[best], card) for card in trick)
        hands[seats[best]] += shuffle(trick)
        seats = [seat for seat in seats if hands[seat]]
    return seats[0]
