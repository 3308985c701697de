def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    print("The crown is yours." if mine > theirs else "The crown is mine.")
    print(random.choice(["Next time, the agent wins!", "You win some, you lose some.", "You lost?"]))
    print(f"You won {mine} comparisons. Agent wins: {theirs}")
    return "player" if mine > theirs else "agent"
