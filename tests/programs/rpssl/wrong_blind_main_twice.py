# loses: main
# diagnosis: menu does the wrong thing for an item
def main():
    while True:
        print("(s) start  (e) exit")
        item = input("> ")
        if item == "s":
            if play_round()=="player": print("yay")
            elif play_round()=="agent": print("boo")
            break
        elif item == "e":
            break
        else:
            print("Unknown item")
