# loses: main
# diagnosis: menu does not ask again
def main():
    while (item := input("s or e? ")) in ("x", "", "se", "es", "0", "9"):
        print("No such item")
    if item == "s":
        play_round()
