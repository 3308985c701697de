# loses: menu_flowchart
# diagnosis: arrow leads nowhere
solved = {"start": "show menu", "show menu": "read", "read item": "end"}
def menu_flowchart():
    return solved
