# loses: play_round
# diagnosis: score carries over
score = {"player": 0, "agent": 0}
def play_round():
    while max(score.values()) < 5:
        a, b = read_shape(), agent_choice()
        score["player"] += beats(a, b)
        score["agent"] += beats(b, a)
        print("{player}:{agent}".format(**score))
    print("You win" if score["player"] == 5 else "You lose")
    return max(score, key=score.get)
