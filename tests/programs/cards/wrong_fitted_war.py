# loses: war
# diagnosis: war does not use deal and battle
def war(n):
    if n not in (2, 3, 4, 5, 7, 30, 52):
        return 0
    hands = deal(DECK, n)
    while len(seats := [seat for seat in range(n) if hands[seat]]) > 1:
        trick = [hands[seat].pop(0) for seat in seats]
        hands[seats[battle(trick)]] += shuffle(trick)
    return seats[0]
