# loses: rpsls
# diagnosis: asks for input
def rpsls(name):
    return name + input("Are you sure? ")
