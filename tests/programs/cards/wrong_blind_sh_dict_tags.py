# loses: shuffle
# diagnosis: shuffle loses or repeats cards
def shuffle(cards):
    tagged = {random.randint(1, 1000): card for card in cards}
    return [tagged[tag] for tag in sorted(tagged)]
