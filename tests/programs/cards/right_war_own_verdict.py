def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        print(trick[battle(trick)], "takes the trick")
        ranked = sorted(trick, key=DECK.index)
        hands[seats[trick.index(ranked[0])]] += ranked
        seats = [seat for seat in seats if hands[seat]]
    return seats[0]
