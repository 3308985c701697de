# loses: shuffle
# diagnosis: changes its argument
def shuffle(cards):
    return [cards.pop(random.randrange(len(cards))) for _ in range(len(cards))]
print(shuffle(DECK))
