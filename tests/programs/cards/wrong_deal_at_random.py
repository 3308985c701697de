# loses: deal
# diagnosis: uneven hands
def deal(cards, n):
    mixed = shuffle(cards)
    hands = [[] for i in range(n)]
    for c in mixed: random.choice(hands).append(c)
    return hands
