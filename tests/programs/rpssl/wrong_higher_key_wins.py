# loses: beats
# diagnosis: none
def beats(a, b):
    return a > b
