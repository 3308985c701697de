# loses: main
# diagnosis: no menu
def main():
    while (item := input()) not in ("s", "e"):
        print("Type s to play, or e to exit.")
    if item == "s":
        play_round()
