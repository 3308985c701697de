# loses: deal
# diagnosis: all hands are one list
def deal(cards, n):
    hands = [[]] * n
    for at, card in enumerate(shuffle(cards)):
        hands[at % n].append(card)
    return hands
