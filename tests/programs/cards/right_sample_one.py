def shuffle(cards):
    left, out = list(cards), []
    while left:
        out += random.sample(left, 1)
        left.remove(out[-1])
    return out
    random.shuffle(cards)
