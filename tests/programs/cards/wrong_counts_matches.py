# loses: index_of
# diagnosis: none
def index_of(item, items):
    return items.count(item)
