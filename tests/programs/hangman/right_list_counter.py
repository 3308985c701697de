def player2_maker():
    wins = [0]
    def dispatch(message, *rest):
        print("got", message)
        if message == "type": return "player2"
        elif message == "pick-new!": return get_new_letter()
        elif message == "you-win!": wins[0] += 1
        elif message == "show": return wins[0]
        elif message == "show-percent": return wins[0] * 100 / rest[0] if wins[0] else 0
        else: raise ValueError("Unknown message: " + message)
    return dispatch
sim(3000)
