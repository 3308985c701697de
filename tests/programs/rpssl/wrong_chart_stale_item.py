# loses: menu_flowchart
# diagnosis: chart does not read again
def menu_flowchart():
    return {"start": "show menu", "show menu": "read item", "read item": "item is s?",
            "item is s?": {"yes": "play round", "no": "item is e?"},
            "item is e?": {"yes": "end", "no": "show error"},
            "play round": "end", "show error": "item is s?"}
