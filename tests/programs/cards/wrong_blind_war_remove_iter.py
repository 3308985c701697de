# loses: war
# diagnosis: war plays from an empty hand
def war(n):
    h = deal(DECK, n)
    s = list(range(n))
    while len(s) > 1:
        t = [h[i].pop(0) for i in s]
        h[s[battle(t)]] += shuffle(t)
        for i in s:
            if not h[i]:
                s.remove(i)
    return s[0]
