def menu_flowchart():
    return {
        "start": "show menu",
        "show menu": "read item",
        "read item": "item is e?",
        "item is e?": {"yes": "end", "no": "item is s?"},
        "item is s?": {"yes": "play round", "no": "show error"},
        "show error": "start",
        "play round": "end",
    }
