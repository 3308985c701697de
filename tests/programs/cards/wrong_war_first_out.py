# loses: war
# diagnosis: war ends when one player is out
def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) == n:
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += shuffle(trick)
        seats = [seat for seat in range(n) if hands[seat]]
    return winner
