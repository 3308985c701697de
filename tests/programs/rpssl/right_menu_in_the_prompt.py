def main():
    while (item := input("Jouer (s) ou quitter (e) ? ")) not in ("s", "e"):
        print("Type s to play, or e to exit.")
    if item == "s":
        play_round()
