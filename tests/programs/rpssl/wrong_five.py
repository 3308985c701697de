# loses: read_shape
# diagnosis: plays an entry that is no key
def read_shape():
    while not (entry := input()).isdigit() or int(entry) > 5:
        print("No")
    return int(entry)
