# note: asks for input()
player_name = input("Your name? ").title()
def read_shape():
    while (entry := input(f"{player_name}, your shape? ")) not in list("01234"):
        print("No such shape.")
    return int(entry)
