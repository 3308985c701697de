# loses: war
# diagnosis: war plays from an empty hand
def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in range(n)]
        winner = seats[battle(trick)]
        hands[winner] += shuffle(trick)
        seats = [seat for seat in range(n) if hands[seat]]
    return winner
