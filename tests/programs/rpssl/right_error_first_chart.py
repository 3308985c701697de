def menu_flowchart():
    return {"start": "show menu", "show menu": "read item", "read item": "item is e?",
            "item is e?": {"yes": "end", "no": "item is s?"},
            "item is s?": {"yes": "play round", "no": "show error"},
            "play round": "end", "show error": "read item", "end": None}
def needed_syntax():
    return dict(zip(PARTS, ["print", "input", "match", "while", "def"]))
