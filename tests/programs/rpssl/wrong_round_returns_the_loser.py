# loses: play_round
# diagnosis: returns the loser
def play_round():
    mine = 0
    theirs = 0
    while mine < 5 and theirs < 5:
        player = read_shape()
        agent = agent_choice()
        if beats(player, agent):
            mine += 1
        elif beats(agent, player):
            theirs += 1
        print(f"{mine}:{theirs}")
    if mine < theirs:
        print("You win!")
        return "player"
    print("The agent wins!")
    return "agent"
