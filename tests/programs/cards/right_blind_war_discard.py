def war(n):
    hands = [list(h) for h in deal(DECK, n)]
    won = [[] for _ in hands]
    while True:
        for i in range(n):
            if not hands[i]:
                hands[i], won[i] = won[i], []
        seats = [i for i in range(n) if hands[i]]
        if len(seats) == 1:
            return seats[0]
        trick = [hands[i].pop(0) for i in seats]
        won[seats[battle(trick)]] += shuffle(trick)
