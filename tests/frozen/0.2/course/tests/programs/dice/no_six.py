# loses: roll
# diagnosis: last choice never drawn
# score: 0
def roll():
    return random.randrange(1, SIDES)
