# loses: read_shape
# diagnosis: plays an entry that is no key
def read_shape():
    while (entry := input()[:1]) not in list("01234"):
        print("No")
    return int(entry)
