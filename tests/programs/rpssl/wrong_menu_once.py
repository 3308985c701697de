# loses: main
# diagnosis: menu does not ask again
def main():
    item = input("s or e? ")
    if item == "s":
        play_round()
    elif item != "e":
        print("No")
