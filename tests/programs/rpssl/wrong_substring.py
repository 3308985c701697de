# loses: read_shape
# diagnosis: tests for a substring
def read_shape():
    while (entry := input()) not in "01234":
        print("No")
    return int(entry)
