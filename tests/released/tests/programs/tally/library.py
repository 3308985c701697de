# loses: mixed
# diagnosis: lets the library shuffle
def mixed(dice):
    return random.sample(dice, len(dice))
