# loses: mixed
# diagnosis: changes its argument
def mixed(dice):
    dice.sort(key=lambda die: random.random())
    return dice
