class Contestant:
    def __init__(self, kind, pick):
        self.kind, self.pick, self.wins = kind, pick, 0
    def __call__(self, message, total=None):
        if message == "you-win!":
            self.wins += 1
            return self
        answers = {"type": lambda: self.kind, "pick-new!": self.pick, "show": lambda: self.wins,
                   "show-percent": lambda: round(self.wins / total * 100, 1)}
        if message not in answers:
            raise ValueError(message)
        return answers[message]()
def player1_maker(): return Contestant("player1", new_game)
def player2_maker(pick=get_new_letter): return Contestant("player2", pick)
