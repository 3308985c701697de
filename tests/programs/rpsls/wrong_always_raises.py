# loses: name_to_number, number_to_name
# diagnosis: none
# score: 0
def name_to_number(name): raise ValueError
def number_to_name(number): raise ValueError
