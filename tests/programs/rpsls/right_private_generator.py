CHANCE = random.Random()
def computer_choice():
    numbers = [1, 2, 3, 4, 5]
    CHANCE.shuffle(numbers)
    return numbers[0]
