# loses: play_round
# diagnosis: same announcement for both sides
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
        print("Punkt für dich" if beats(a, b) else "Kein Punkt")
    print(f"Du hast mit {mine} zu {theirs} gewonnen!")
    return "player" if mine > theirs else "agent"
