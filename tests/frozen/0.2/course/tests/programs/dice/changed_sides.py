# note: SIDES
SIDES = 3
