# loses: beats
# diagnosis: one rule wrong or left out
def beats(a, b):
    return str(b) in ["12", "34", "13", "04", "0"][a]
