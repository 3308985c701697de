# loses: war
# diagnosis: seats shift when a player is out
def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        winner = battle(trick)
        hands[winner] += shuffle(trick)
        seats = [seat for seat in range(n) if hands[seat]]
    return winner
