# loses: read_shape
# diagnosis: only a few retries
def read_shape():
    entry = input()
    if entry not in list("01234"):
        entry = input("No. Again: ")
    return int(entry)
