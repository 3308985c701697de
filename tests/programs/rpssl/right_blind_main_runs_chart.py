def main():
    chart, box, item = menu_flowchart(), "start", None
    while box != "end":
        if box == "show menu":
            print("(s) start  (e) exit")
        elif box == "read item":
            item = input("> ")
        elif box == "show error":
            print("Unknown item")
        elif box == "play round":
            play_round()
        after = chart[box]
        box = after["yes" if item == box[-2] else "no"] if box.endswith("?") else after
