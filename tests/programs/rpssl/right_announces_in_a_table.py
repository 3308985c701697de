def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    sides = ["Player", "Agent"] if mine > theirs else ["Agent", "Player"]
    print("Winner:", sides[0], "Loser:", sides[1], sep="\n")
    return "player" if mine > theirs else "agent"
