# loses: pair
# diagnosis: rolls once
def pair():
    return roll() + random.randint(1, 6)
