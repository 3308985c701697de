# loses: play_round
# diagnosis: score missing or in another form
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{theirs}:{mine}")
    print("You win" if mine > theirs else "You lose")
    return "player" if mine > theirs else "agent"
