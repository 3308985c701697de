# loses: name_to_number
# diagnosis: last branch catches everything
def name_to_number(name):
    return {"rock": 1, "spock": 2, "paper": 3, "lizard": 4}.get(name, 5)
