def war(n):
    hands, seats, seen = deal(DECK, n), range(n), []
    while len(seats) > 1:
        is_repeat = hands in seen
        seen.append([list(hand) for hand in hands])
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += sorted(trick, key=DECK.index) if not is_repeat else shuffle(trick)
        seats = [seat for seat in seats if hands[seat]]
    return winner
