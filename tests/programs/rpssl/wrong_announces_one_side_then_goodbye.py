# loses: play_round
# diagnosis: same announcement for both sides
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    if mine > theirs:
        print("¡Ganaste!")
    print("Adiós")
    return "player" if mine > theirs else "agent"
