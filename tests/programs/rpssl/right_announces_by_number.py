def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    print(f"Player {1 if mine > theirs else 2} wins {max(mine, theirs)}:{min(mine, theirs)}")
    return "player" if mine > theirs else "agent"
