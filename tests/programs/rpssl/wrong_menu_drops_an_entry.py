# loses: main
# diagnosis: menu loses an entry
def main():
    while True:
        item = input("Item: ")
        if item == "s":
            play_round()
            return
        elif item == "e":
            return
        print("No"); input()
