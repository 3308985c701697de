# loses: war
# diagnosis: war gives up on a long game
def war(n):
    hands, seats = deal(DECK, n), range(n)
    for _ in range(60):
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += shuffle(trick)
        seats = [seat for seat in seats if hands[seat]]
        if len(seats) == 1:
            break
    return winner
