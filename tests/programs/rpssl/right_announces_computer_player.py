def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    print("The human player wins!" if mine > theirs else "The computer-player wins!")
    return "player" if mine > theirs else "agent"
