from functools import cmp_to_key
def war(n):
    hands = dict(enumerate(deal(DECK, n)))
    while len(hands) > 1:
        trick = [hand.pop(0) for hand in hands.values()]
        winner = list(hands)[battle(trick)]
        hands[winner] += sorted(trick, key=cmp_to_key(lambda a, b: -1 if card_lt(a, b) else 1))
        hands = {seat: hand for seat, hand in hands.items() if hand}
    return min(hands)
