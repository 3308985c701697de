# loses: FACES
# diagnosis: none
# score: 0
FACES = [7]
