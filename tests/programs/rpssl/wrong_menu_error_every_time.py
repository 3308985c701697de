# loses: main
# diagnosis: no error message
def main():
    while True:
        item = input("(s) Play or (e) exit: ")
        if item != "s" or item != "e":
            print("Error: no such item.")
        if item == "s":
            play_round()
            return
        if item == "e":
            return
