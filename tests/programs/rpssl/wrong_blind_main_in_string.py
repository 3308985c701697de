# loses: main
# diagnosis: menu does the wrong thing for an item
def main():
    while True:
        print("(s) start  (e) exit")
        item = input("> ")
        if item in "sS":
            play_round()
            break
        elif item == "e":
            break
        else:
            print("Unknown item")
