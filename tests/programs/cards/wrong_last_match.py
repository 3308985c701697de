# loses: index_of
# diagnosis: finds the last match
def index_of(item, items):
    return max(at for at in range(len(items)) if items[at] == item)
