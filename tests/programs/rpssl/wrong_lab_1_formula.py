# loses: beats
# diagnosis: uses the formula of lab 1
def beats(a, b):
    return (a - b) % 5 in (1, 2)
