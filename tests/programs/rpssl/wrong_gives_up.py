# loses: read_shape
# diagnosis: a bad entry uses up the turn
def read_shape():
    entry = input()
    if entry in list("01234"):
        return int(entry)
    print("No")
    return -1
