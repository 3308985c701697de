# loses: player1_maker
# diagnosis: misspelt name
def make_player(kind):
    def player(message, *args):
        return kind
    return player
def player1_maker():
    return make_playr("player1")
