def rpsls(name, choose=computer_choice, verbose=False):
    other = choose()
    gap = name_to_number(name) - other
    if gap == 0:
        return "Both players went " + name + "! Tie game!"
    side = "Human" if gap in (1, 2, -3, -4) else "Computer"
    return "Human went %s! Computer went %s! %s wins!" % (name, number_to_name(other), side)
