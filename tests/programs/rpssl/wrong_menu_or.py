# loses: main
# diagnosis: or with a bare value
def main():
    while True:
        item = input("s or e? ")
        if item == "s" or "S":
            play_round()
            return
        if item == "e":
            return
        print("No")
