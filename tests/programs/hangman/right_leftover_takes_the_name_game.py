# note: the name game
for game in range(2):
    pass
