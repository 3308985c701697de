# note: mind the details
def rpsls(name):
	other = number_to_name(computer_choice())
	if other == name:
		return f"both players went {name}. tie game"
	won = (name_to_number(name) - name_to_number(other)) % 5 < 3
	return f"Human went {name.title()}, computer went {other}: {'HUMAN' if won else 'computer'} wins "
