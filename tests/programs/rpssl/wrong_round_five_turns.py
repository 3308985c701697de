# loses: play_round
# diagnosis: counts comparisons, not points
def play_round():
    mine = theirs = 0
    for _ in range(5):
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    print("You win" if mine > theirs else "You lose")
    return "player" if mine > theirs else "agent"
