# loses: main
# diagnosis: menu does the wrong thing for an item
def main():
    while input("s or e? ") not in ("s", "e"):
        print("No")
    play_round()
