# loses: main
# diagnosis: menu does not ask again
def main():
    while (item := input("(s) start  (e) exit: ")) not in ("s", "e", "q"):
        print("No such item")
    if item == "s":
        play_round()
