# loses: turn
# diagnosis: rolls twice
def turn():
    while input() == "y":
        print("Rolled", roll())
        board.total += roll()
    return 0.0
