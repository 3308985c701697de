def war(n):
    stacks = [list(reversed(hand)) for hand in deal(DECK[:], n)]
    while max(map(len, stacks)) < 52:
        trick = [(stack.pop(), stack) for stack in stacks if stack]
        random.shuffle(trick)
        won = trick[battle([card for card, _ in trick])][1]
        for card, _ in trick:
            won.insert(0, card)
    return [len(stack) for stack in stacks].index(52)
