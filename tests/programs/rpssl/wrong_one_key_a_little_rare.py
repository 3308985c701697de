# loses: agent_choice
# diagnosis: uneven draws
def agent_choice():
    return random.randrange(1, 20) % 5
