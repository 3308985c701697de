# loses: index_of
# diagnosis: endless loop
def index_of(item, items):
    at = 0
    while items[at] != item:
        at + 1
    return at
