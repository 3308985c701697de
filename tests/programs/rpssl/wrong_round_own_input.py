# loses: play_round
# diagnosis: play_round reads input itself
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = int(input()), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    print("You win" if mine > theirs else "You lose")
    return "player" if mine > theirs else "agent"
