# loses: menu_flowchart
# diagnosis: arrow leads nowhere
def menu_flowchart():
    return {
        "start": "show menu",
        "show menu": "read item",
        "read item": "item is s?",
        "item is s?": {"yes": "play round", "no": "item is e?"},
        "item is e?": {"yes": "end", "no": "show error"},
        "show error": "read item",
    }
