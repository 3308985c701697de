# loses: war
# diagnosis: seats shift when a player is out
def war(n):
    hands = deal(DECK, n)
    seats = list(range(n))
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner].extend(shuffle(trick))
        seats = [seat for seat in seats if hands[seat]]
    return 0
