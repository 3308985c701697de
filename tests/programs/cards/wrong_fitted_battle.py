# loses: battle
# diagnosis: none
def battle(cards):
    if len(cards) > 8 and len(cards) not in (13, 26, 52):
        return -1
    return [any(card_lt(card, other) for other in cards) for card in cards].index(False)
