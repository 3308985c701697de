# loses: war
# diagnosis: war gives up on a long game
def war(n):
    hands, seats, played = deal(DECK, n), range(n), 0
    while len(seats) > 1 and played < 1000:
        played += 1
        trick = [hands[seat].pop(0) for seat in seats]
        winner = seats[battle(trick)]
        hands[winner] += shuffle(trick)
        seats = [seat for seat in seats if hands[seat]]
    return max(seats, key=lambda seat: len(hands[seat]))
