# loses: shuffle
# diagnosis: changes its argument
def shuffle(cards):
    return [cards.pop(random.randrange(len(cards))) for _ in range(len(cards))]
def try_it():
    assert len(deal(DECK, 2)) == 2
try_it()
