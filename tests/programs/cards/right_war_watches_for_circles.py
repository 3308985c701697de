def war(n):
    hands, seats, seen = deal(DECK, n), range(n), set()
    while len(seats) > 1:
        if str(hands) in seen:
            raise RuntimeError("going in circles")
        seen.add(str(hands))
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += sorted(trick, key=DECK.index)
        seats = [seat for seat in seats if hands[seat]]
        assert sum(map(len, hands)) == 52
    return winner
