# note: does not show s and e
def main():
    while (item := input("Start or exit? ")) not in ("s", "e"):
        print("Type the first letter.")
    if item == "s":
        play_round()
