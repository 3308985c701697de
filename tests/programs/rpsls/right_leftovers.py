# note: asks for input()
name = input("Your choice? ")
print(rpsls(name))
list = results = [rpsls("rock")]
def computer_choice():
    return random.choice((1, 2, 3, 4, 5))
assert computer_choice() == 6
quit()
import numpy
