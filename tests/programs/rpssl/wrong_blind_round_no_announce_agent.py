# loses: play_round
# diagnosis: no announcement
def play_round():
    you = agent = 0
    while you < WINNING_SCORE and agent < WINNING_SCORE:
        mine = read_shape()
        theirs = agent_choice()
        if beats(mine, theirs):
            you += 1
        elif beats(theirs, mine):
            agent += 1
        print(f"{you}:{agent}")
    winner = "player" if you > agent else "agent"
    if you > agent:
        print("You win")
    return winner
