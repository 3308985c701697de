# loses: name_to_number, number_to_name, computer_choice, rpsls
# diagnosis: function has no code yet
# score: 0
def name_to_number(name): pass
def number_to_name(number): pass
def computer_choice(): pass
def rpsls(name): pass
