def index_of(item, items, at=0):
    return at if items[at] == item else index_of(item, items, at + 1)
def shuffle(cards, done=()):
    if not cards:
        return done
    pick = random.choice(cards)
    return shuffle([card for card in cards if card != pick], done + (pick,))
