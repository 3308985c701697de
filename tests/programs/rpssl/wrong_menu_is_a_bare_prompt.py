# loses: main
# diagnosis: no menu
def main():
    print("-" * 20)
    while (item := input("> ")) not in ("s", "e"):
        print("Type s to play, or e to exit.")
    if item == "s":
        play_round()
