# loses: main
# diagnosis: menu comes back after the end
def main():
    while (item := input("s or e? ")) != "e":
        play_round() if item == "s" else print("No")
