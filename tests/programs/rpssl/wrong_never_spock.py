# loses: agent_choice
# diagnosis: last choice never drawn
def agent_choice():
    return random.randrange(4)
