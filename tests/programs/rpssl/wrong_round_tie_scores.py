# loses: play_round
# diagnosis: a tie scores
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += not beats(a, b)
        print(f"{mine}:{theirs}")
    print("You win" if mine > theirs else "You lose")
    return "player" if mine > theirs else "agent"
