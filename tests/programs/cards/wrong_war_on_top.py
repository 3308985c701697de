# loses: war
# diagnosis: played cards stay on top
def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner][:0] = trick
        seats = [seat for seat in range(n) if hands[seat]]
    return winner
