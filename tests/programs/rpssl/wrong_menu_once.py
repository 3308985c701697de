# loses: main
# diagnosis: menu does not ask again
def main():
    item = input()
    if item == "s":
        play_round()
    elif item != "e":
        print("No")
