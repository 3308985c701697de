# loses: FACES
# diagnosis: typed out
FACES = [1, 2, 3, 4, 5, 6]
