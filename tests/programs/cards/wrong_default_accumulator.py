# loses: shuffle
# diagnosis: shuffle keeps cards from earlier calls
def shuffle(cards, done=[]):
    for card in cards:
        done.insert(random.randint(0, len(done)), card)
    return done
