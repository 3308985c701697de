# loses: index_of
# diagnosis: counts positions from 1
def index_of(item, items):
    return items.index(item) + 1
