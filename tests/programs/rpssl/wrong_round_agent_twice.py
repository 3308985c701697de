# loses: play_round
# diagnosis: not one new choice a comparison
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(agent_choice(), a)
        print(f"{mine}:{theirs}")
    print("You win" if mine > theirs else "You lose")
    return "player" if mine > theirs else "agent"
