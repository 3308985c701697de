import enum
Choice = enum.IntEnum("Choice", "rock spock paper lizard scissors")
def number_to_name(number):
    return Choice(number).name
def computer_choice():
    return random.choice(list(Choice))
