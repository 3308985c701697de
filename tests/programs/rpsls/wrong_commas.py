# loses: rpsls
# diagnosis: commas make a tuple
def rpsls(name):
    other = number_to_name(computer_choice())
    return "Human went", name, "! Computer went", other
