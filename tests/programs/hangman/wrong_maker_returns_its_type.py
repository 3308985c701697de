# loses: player1_maker
# diagnosis: no function inside the maker
def player1_maker():
    return "player1"
