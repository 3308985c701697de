# note: roll needs no loop
import enum, fractions
Side = enum.IntEnum("Side", "A B C D E F")
class Dice(list): pass
def roll():
    while True:
        return Side(random.randint(1, 6))
def mixed(dice):
    return Dice(sorted(dice, key=lambda die: random.random()))
def turn():
    rolls = []
    while input("Roll? ") == "y":
        rolls.append(roll())
        print("Rolled", rolls[-1])
        board.total += rolls[-1]
    return fractions.Fraction(rolls.count(6), max(len(rolls), 1))
