from collections import deque


class Seat:
    def __init__(self, number, cards):
        self.number, self.cards = number, deque(cards)


def war(n):
    table = deque(Seat(i, hand) for i, hand in enumerate(deal(cards=DECK, n=n)))
    while len(table) > 1:
        table.rotate(1)
        pile = {seat.cards.popleft(): seat for seat in table}
        played = list(pile)
        taker = pile[played[battle(cards=played)]]
        taker.cards.extend(sorted(played, key=lambda card: random.random()))
        table = deque(seat for seat in table if seat.cards)
    return table[0].number
