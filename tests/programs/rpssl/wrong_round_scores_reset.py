# loses: play_round
# diagnosis: points go wrong
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        mine = theirs = 0
        a = read_shape()
        b = agent_choice()
        if beats(a, b):
            mine += 1
        elif beats(b, a):
            theirs += 1
        print(f"{mine}:{theirs}")
    print("You win" if mine > theirs else "You lose")
    return "player" if mine > theirs else "agent"
