# loses: computer_choice
# diagnosis: imports from outside the standard library
def computer_choice():
    import numpy
    return numpy.random.randint(1, 6)
