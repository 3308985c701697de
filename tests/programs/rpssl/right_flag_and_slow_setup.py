import os, sys
running = True
victims = {}
def setup():
    sum(range(3_000_000))
    victims.update(enumerate(["12", "34", "13", "04", "02"]))
setup()
name: str = input("Name? ")
def beats(a, b):
    return str(b) in victims[a]
def main():
    global running
    print("Hello", name, os.isatty(sys.stdout.fileno()))
    while running:
        item = input()
        running = item not in ("s", "e")
        play_round() if item == "s" else print("Bye" if item == "e" else "No")
