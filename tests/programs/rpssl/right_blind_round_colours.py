def play_round():
    you = agent = 0
    while you < WINNING_SCORE and agent < WINNING_SCORE:
        mine = read_shape()
        theirs = agent_choice()
        if beats(mine, theirs):
            you += 1
        elif beats(theirs, mine):
            agent += 1
        print(f"\033[1;32m{you}\033[0m:\033[1;31m{agent}\033[0m")
    winner = "player" if you > agent else "agent"
    print("The winner is the", winner)
    return winner
