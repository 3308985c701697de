def beats(a, b):
    circle = [0, 4, 3, 1, 2]
    return (circle.index(a) - circle.index(b)) % 5 in {1, 2}
