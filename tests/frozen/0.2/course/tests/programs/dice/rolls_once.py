# loses: pair
# diagnosis: none
def pair():
    return 2 * roll()
