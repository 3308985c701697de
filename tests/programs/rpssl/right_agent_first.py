# note: WINNING_SCORE is given
WINNING_SCORE = 3
def play_round():
    score = [0, 0]
    agent = agent_choice()
    while WINNING_SCORE not in score:
        print("\033[1m%d:%d\033[0m" % tuple(score))
        agent = agent_choice()
        player = read_shape()
        score = [score[0] + beats(player, agent), score[1] + beats(agent, player)]
    winner = "player" if score[0] > score[1] else "agent"
    print(*score, sep=":")
    print(f"{winner} wins {score[0]}:{score[1]}")
    return winner
