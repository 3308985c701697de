# loses: main
# diagnosis: menu comes back after the end
def main():
    while (item := input()) != "e":
        play_round() if item == "s" else print("No")
