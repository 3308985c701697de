# loses: war
# diagnosis: trick goes to the wrong player
def war(n):
    hands = deal(DECK, n)
    seats = [seat for seat in range(n) if hands[seat]]
    while len(seats) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[0]
        battle(trick)
        hands[winner].extend(shuffle(trick))
        seats = [seat for seat in seats if hands[seat]]
    return seats[0]
