class Game:
    pass


game = Game()
