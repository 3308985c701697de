# loses: read_shape
# diagnosis: drops the result of a retry
def read_shape():
    entry = input()
    if entry in list("01234"):
        return int(entry)
    print("No")
    read_shape()
