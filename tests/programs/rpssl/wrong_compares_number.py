# loses: read_shape
# diagnosis: keeps asking
def read_shape():
    while (entry := input()) not in range(5):
        print("No")
    return entry
