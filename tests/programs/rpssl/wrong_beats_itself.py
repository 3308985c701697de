# loses: beats
# diagnosis: a shape beats itself
def beats(a, b):
    return str(a) not in ["12", "34", "13", "04", "02"][b]
