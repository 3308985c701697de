from math import floor
from random import random
def computer_choice():
    return floor(random() * 5) + 1
