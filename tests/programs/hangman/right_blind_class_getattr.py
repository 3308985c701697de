class Scorer:
    wins = 0

    def __call__(self, message, *args):
        method = getattr(self, "on_" + message.replace("-", "_").replace("!", "_now"), None)
        if method is None:
            raise ValueError("I do not know", message)
        return method(*args)

    def on_type(self):
        return type(self).__name__[:7]

    def on_you_win_now(self):
        self.wins += 1
        return self

    def on_show(self):
        return self.wins

    def on_show_percent(self, total):
        return round(100 * self.wins / total, 1)


class player1_maker(Scorer):
    def on_pick_new_now(self):
        new_game()


class player2_maker(Scorer):
    def on_pick_new_now(self):
        return get_new_letter()
