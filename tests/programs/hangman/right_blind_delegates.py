def player2_maker():
    parent = player1_maker()

    def player(message, *args):
        match message:
            case "type":
                return "player2"
            case "pick-new!":
                return get_new_letter()
        return send(parent, message, *args)

    return player
