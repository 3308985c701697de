# loses: war
# diagnosis: war plays from the bottom
def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop() for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += shuffle(trick)
        seats = [seat for seat in range(n) if hands[seat]]
    return winner
