def war(n):
    return go_on(deal(DECK, n))
def go_on(hands):
    seats = [seat for seat, hand in enumerate(hands) if hand]
    return seats[0] if len(seats) == 1 else lay_down(hands, seats)
def lay_down(hands, seats):
    return settle(hands, seats, [hands[seat].pop(0) for seat in seats])
def settle(hands, seats, trick):
    return pick_up(hands, seats[battle(trick)], trick)
def pick_up(hands, winner, trick):
    hands[winner] += shuffle(trick)
    return go_on(hands)
