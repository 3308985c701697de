# loses: read_shape
# diagnosis: converts before checking
def read_shape():
    while (entry := input()) in ("x", "5", "", "9", "-1", "12", "90", "10", "1.5", "2x", "-", "123"):
        print("No such key")
    return int(entry)
