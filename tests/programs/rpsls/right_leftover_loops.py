# note: past the time limit
while True:
    try:
        choice = int(input("again? "))
    except:
        print("try again")
while True:
    pass
def computer_choice():
    return random.randint(1, 5)
