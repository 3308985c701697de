# loses: beats
# diagnosis: beats is reversed
def beats(a, b):
    return str(a) in ["12", "34", "13", "04", "02"][b]
