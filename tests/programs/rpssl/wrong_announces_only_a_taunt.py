# loses: play_round
# diagnosis: same announcement for both sides
def play_round():
    mine = theirs = 0
    while mine < 5 and theirs < 5:
        a, b = read_shape(), agent_choice()
        mine += beats(a, b)
        theirs += beats(b, a)
        print(f"{mine}:{theirs}")
    print(random.choice(["Well, well.", "What a match!", "Phew.", "Again?", "Ha!"]))
    return "player" if mine > theirs else "agent"
