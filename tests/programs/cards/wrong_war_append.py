# loses: war
# diagnosis: a trick is added as one card
def war(n):
    hands, seats = deal(DECK, n), range(n)
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner].append(shuffle(trick))
        seats = [seat for seat in range(n) if hands[seat]]
    return winner
